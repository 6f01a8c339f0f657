import { existsSync } from "node:fs";
import { basename, join, relative } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { type Output } from "../../api/commands.ts";
import { type Handlers, type Host, supervisorOf } from "../../api/host.ts";
import { plural } from "../../api/text.ts";
import { notice } from "../../core/entry.ts";
import { get } from "../../core/lookup.ts";
import type { State } from "../../core/state.ts";
import { assistantsOf, close, raise } from "../../core/world.ts";
import { Mistake, Refusal } from "../../errors.ts";
import { readText } from "../../files.ts";
import { findCheckout } from "../../git/remote.ts";
import { limits } from "../../limits.ts";
import { realPath } from "../../paths.ts";
import { approved, withBuildOrder } from "./format/edit.ts";
import { parseSpec } from "./format/parse.ts";
import { allIssues, matchSteps, outlineOf } from "./issues.ts";
import { entriesAbout } from "./state.ts";
import { builtIn } from "./status.ts";

type Preview = Output<"plan">;

export const handlers: Handlers<"plan" | "file-spec" | "draft" | "propose"> = {
  plan: async (host, { file }) => (await preview(host, file)).plan,

  async "file-spec"(host, { file }) {
    const { plan, text } = await preview(host, file);
    const { path } = plan;
    if (plan.status === "draft")
      throw new Refusal(`${path} is a draft, and is never filed. Set \`Status: approved\` in it.`);
    const submitted = submit(host, path, text);
    if (plan.steps.length === 0) return { ...plan, outcome: submitted };

    const began = Date.now();
    const failed = ({ specFailure }: State): boolean => specFailure?.path === path && specFailure.at >= began;
    const isAtWork = ({ specWork, effects }: State): boolean =>
      [...specWork, ...Object.values(effects)].some((work) => work.kind === "spec" && work.path === path);
    const state = await supervisorOf(host).until((now) => (failed(now) || !isAtWork(now)) && now);
    const { filed, branch } = get(state.specs, path);
    if (failed(state))
      throw new Refusal(`${state.specFailure?.error}\nWhat was filed is kept, and will not be filed twice.`);
    const steps = plan.steps.map((step) =>
      step.state === "unmatched" ? { ...step, issue: filed?.issues[step.id] ?? null, state: "filed" as const } : step,
    );
    const count = plural(steps.filter((step) => step.state === "filed").length, "issue");
    return {
      ...plan,
      steps,
      outcome: `Filed ${count}.${branch ? ` The spec, with their numbers, is pushed to the branch ${branch}.` : ""}`,
    };
  },

  draft(host, { path, text }) {
    const folder = join(host.profile.specs.dir, "/");
    if (!path.startsWith(folder) || !/^([\w-][\w.-]*\/)*[\w-][\w.-]*\.md$/.test(path.slice(folder.length)))
      throw new Refusal(`Expected a path such as ${folder}export.md.`);
    if (parseSpec(text).status !== "draft")
      throw new Refusal("Its status has to be draft. Only the maintainer approves.");
    return submitDraft(host, path, text);
  },

  propose(host, { path, order }) {
    const request = entriesAbout(host.state, path).find((entry) => entry.request)?.request;
    if (!request) throw new Refusal(`Nobody has asked for a build order of ${path}.`);
    const text = withBuildOrder(request.text, order);
    const [before, after] = [parseSpec(request.text), parseSpec(text)];
    if (after.steps.length === 0) throw new Refusal("No step was found in that. Follow the form of the template.");
    if (!isDeepStrictEqual(before.behaviours, after.behaviours) || after.steps.some(({ issue }) => issue))
      throw new Refusal("A build order may not change the behaviours, nor name issues.");
    return submitDraft(host, path, text);
  },
};

export const approve = (host: Host, path: string, draft: string): string => submit(host, path, approved(draft));

/** Files a spec that a person approved. If it has no build order, asks a model to propose one. */
function submit(host: Host, path: string, text: string): string {
  const outline = outlineOf(parseSpec(text));
  if (outline.steps.length > 0) {
    host.append([{ type: "spec.submitted", path, text, outline, purpose: "file" }]);
    return `${path} is approved, and its steps will be filed`;
  }
  const advice = `${path} has no build order, and none was proposed. Write one, or run \`pipeline plan ${path} --apply\` again.`;
  const request = { heading: `Spec: ${path}`, prompt: "consults/order", text };
  host.append([
    ...entriesAbout(host.state, path).flatMap(close),
    ...raise({ ...notice(null, advice), type: "spec-notice", path, request, held: assistantsOf(host).length > 0 }),
  ]);
  return "While the supervisor runs, a model will propose a build order. It comes to the queue for your approval.";
}

function submitDraft(host: Host, path: string, text: string): { outcome: string } {
  const outline = outlineOf(parseSpec(text));
  if (outline.problems.length > 0) throw new Refusal(`Mend these, and call again:\n${bullets(outline.problems)}`);
  host.append([{ type: "spec.submitted", path, text, outline, purpose: "draft" }]);
  return { outcome: "It goes to the maintainer for approval. Nothing more is needed." };
}

const bullets = (lines: string[]): string => lines.map((line) => `- ${line}`).join("\n");

async function preview(
  { paths, profile, tracker, state }: Host,
  file: string,
): Promise<{ plan: Preview; text: string }> {
  if (!existsSync(file))
    throw new Mistake(`There is no spec at ${file}. \`pipeline plan --template\` prints one to start from.`);
  const text = readText(file, limits.spec);
  const inside = relative((await findCheckout(profile.root)) ?? profile.root, realPath(file));
  const path = inside.startsWith("../") ? join(profile.specs.dir, basename(file)) : inside;
  const spec = parseSpec(text);
  const outline = outlineOf(spec);
  if (spec.status === "approved" && outline.problems.length > 0)
    throw new Refusal(`${path} cannot be filed:\n${bullets(outline.problems)}`);

  const { matches, orphans } = matchSteps(path, spec, await allIssues(tracker, state, paths));
  const steps = matches.map(({ step: { id, title }, issue, built }): Preview["steps"][number] => {
    return { id, title, issue, state: issue ? "matched" : built ? "built" : "unmatched" };
  });
  const outcome =
    spec.status === "draft" ? "It is a draft, so it is not filed." : `This was a preview. ${toApply(steps)}`;
  const numbered = outline.steps.map((step, at) => ({ ...step, issue: steps[at]?.issue ?? null }));
  const built = builtIn({ ...outline, steps: numbered }, state);
  const orphaned = orphans.map(({ id, title }) => ({ issue: id, title }));
  return { plan: { ...outline, path, built, steps, orphaned, outcome }, text };
}

function toApply(steps: Preview["steps"]): string {
  if (steps.length === 0) return "--apply has a model propose a build order, since it has none.";
  const unmatched = steps.filter(({ state }) => state === "unmatched").length;
  return unmatched > 0 ? `--apply files ${plural(unmatched, "issue")}.` : "No step is left to file.";
}

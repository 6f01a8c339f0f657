import { titleKey } from "../../core/issues/titles.ts";
import { itemBranch } from "../../core/lookup.ts";
import type { EffectContext } from "../../effects/context.ts";
import { backOff, type EffectTable, type FeatureEffects } from "../../effects/table.ts";
import { Refusal } from "../../errors.ts";
import { commit } from "../../git/commits.ts";
import { fileAt } from "../../git/files.ts";
import type { Mirror } from "../../git/mirror.ts";
import { overlay } from "../../git/overlay.ts";
import { publish } from "../../git/publish.ts";
import { shortHash } from "../../paths.ts";
import { fileIssue } from "../../tracker/filing.ts";
import { uncommittedSpecs } from "./copies.ts";
import type { Filed } from "./events.ts";
import { problemsIn } from "./format/check.ts";
import { withIssues } from "./format/edit.ts";
import { parseSpec } from "./format/parse.ts";
import { specChanges, staleManuals } from "./guards.ts";
import { allIssues, draftOf, matchSteps, requirementsText } from "./issues.ts";
import { specChangesAt } from "./watch.ts";

const table: EffectTable<"spec"> = {
  spec: {
    inCommand: true,
    mustFinish: true,
    // Issues are matched before any is filed, and a comment's key is its text's.
    recover: "run-again",
    onFailure: backOff,
    async run(context, { path, text, purpose }) {
      const tip = await context.fetch();
      const { mirror } = context.project;
      if (purpose === "draft") return { filed: null, branch: await onBranch(mirror, tip, "draft", path, text) };
      const filed = await file(context, path, text);
      return { filed, branch: text ? await onBranch(mirror, tip, "spec", path, withIssues(text, filed.issues)) : null };
    },
  },
};

export const effects: FeatureEffects = {
  table,
  hooks: { holds: specChanges, problems: staleManuals, extraFiles: uncommittedSpecs },
  readBase: async (context, tip) => void context.append(await specChangesAt(context.project, context.state, tip)),
};

/** With no text, the spec is gone, and so are all its steps. */
async function file(context: EffectContext, path: string, text: string): Promise<Filed> {
  const { tracker } = context;
  const spec = parseSpec(text);
  const problems = text ? problemsIn(spec) : [];
  if (problems.length > 0) throw new Refusal(`nothing was filed, since ${problems.join("; ")}`);
  const known = await allIssues(tracker, context.state, context.project.paths);
  const { matches, orphans } = matchSteps(path, spec, known);
  const filed: Filed = { issues: {}, amended: {}, orphans: orphans.map(({ id }) => id) };

  for (const { step, issue: id, built } of matches) {
    if (id) filed.issues[step.id] = id;
    const demand = requirementsText(spec, step);
    const body = context.state.items[id ?? ""]?.amended ?? known.find((issue) => issue.id === id)?.body;
    if (id && !built && !body?.includes(demand)) {
      const note = `Step ${step.id} of ${path} now asks for:\n\n${demand}`;
      await tracker.note(id, { key: shortHash(`${body} ${demand}`), text: note, close: false });
      filed.amended[id] = demand;
    } else if (!id && !built) {
      const after = step.after.flatMap((other) => filed.issues[other] ?? []);
      filed.issues[step.id] = (await fileIssue(context, draftOf(path, spec, step, after))).id;
    }
  }
  return filed;
}

/** Puts a spec on a branch off the base, unless the base has that text. Gives the branch. */
async function onBranch(mirror: Mirror, tip: string, kind: string, path: string, text: string): Promise<string | null> {
  const name = `${kind}-${titleKey(path.replace(/\.md$/i, "")).replaceAll(" ", "-")}`;
  const branch = itemBranch(name);
  const holds = async (ref: string): Promise<boolean> =>
    (await fileAt(mirror, ref, path))?.replace(/^\ufeff/, "").replaceAll("\r\n", "\n") ===
    text.replaceAll("\r\n", "\n");
  if (await holds(tip)) return null;
  if (await holds(`refs/remotes/origin/${branch}`)) return branch;
  const files = await overlay(mirror, tip, tip, [], { [path]: text });
  const message = kind === "draft" ? `Draft ${path}\n` : `Number the steps of ${path}\n`;
  const foreign = await publish(mirror, name, await commit(mirror, `${files}^{tree}`, [tip], message), null);
  if (foreign) throw new Refusal(`somebody else has pushed to ${branch}. Merge that branch, or delete it.`);
  return branch;
}

import { existsSync, readFileSync } from "node:fs";
import { fenced } from "../../src/briefs/prompts.ts";
import { failingPart } from "../../src/checks/excerpt.ts";
import { masked, scanFolder } from "../../src/checks/scan.ts";
import { type Build, type BuildEffect, bugTitle, buildOf } from "../../src/core/builds.ts";
import { Refusal } from "../../src/errors.ts";
import { exportCommit } from "../../src/git/export.ts";
import { shellFor, treeFolders } from "../../src/jail/shell.ts";
import { fileIssue, openIssueTitled } from "../../src/tracker/filing.ts";
import type { Context } from "../context.ts";
import type { RunResult } from "../schedule/files.ts";
import { copyOn, copyTimeout, outageOn, wasCutOff } from "../schedule/hosts.ts";
import { folderOf, hasBegun, type Job, runJob, usersEnvironment } from "../schedule/jobs.ts";
import type { Handlers } from "./handler.ts";

type Run = Extract<BuildEffect, { kind: "build" }> & { id: string };

/** A release's targets share one tree, so that what is published is what was built and scanned. */
const releaseTree = "release";

export const buildHandlers: Handlers<BuildEffect["kind"]> = {
  build: {
    // A job that has begun is followed, and never started again.
    look: "repeat",
    async run(context, run, signal) {
      const { failure, log } = await build(context, run, signal);
      return { failure, log };
    },
  },

  "build-bug": {
    finishes: true,
    // An open issue with the bug's title is that bug.
    look: "repeat",
    async run(context, { target }) {
      const { tracker, project, state } = context;
      if (tracker.forge && project.profile.tracker.dry_run) throw new Refusal("tracker.dry_run is set");
      const { sha, failure, log } = buildOf(state, target, null) as Build;
      const title = bugTitle(target);
      const existing = await openIssueTitled(context, title);
      if (existing) return { issue: existing.id };
      const command = project.profile.targets.find(({ name }) => name === target)?.run ?? "";
      const output = failingPart(masked(project, log && existsSync(log) ? readFileSync(log, "utf8") : ""));
      const body = `In a clean checkout of ${sha}, this ${failure}:\n\n${fenced(masked(project, command))}\n\nIt printed:\n\n${fenced(output)}\n\nAcceptance: the command succeeds.`;
      const labels = project.profile.order.bug_labels.slice(0, 1);
      return { issue: (await fileIssue(context, { title, body, labels })).id };
    },
  },

  pin: {
    look: "repeat",
    async run(context, effect) {
      const sha = effect.sha ?? (await context.fetch());
      await exportCommit(context.project, releaseTree, sha);
      return { sha };
    },
  },

  scan: {
    look: "repeat",
    run: async ({ project }, _effect, signal) => ({
      findings: await scanFolder(project, treeFolders(project, releaseTree).work, signal),
    }),
  },
};

async function build(context: Context, { id, target, sha, release }: Run, signal: AbortSignal): Promise<RunResult> {
  const { project } = context;
  const { host, timeout } = target;
  const window = `${release ? "release" : "build"}-${target.name}`;
  const tree = release ? releaseTree : window;
  const job = { window, folder: folderOf(context, `targets.${window}`), id, timeout };
  const copying = (step: string, argv: string[]): Job => ({ ...job, id: `${id}_${step}`, argv, timeout: copyTimeout });
  const variables = { CI: "true", PIPELINE_COMMIT: sha, ...(release && { PIPELINE_RELEASE: release }) };
  if (!release && !(await hasBegun(context, host ? copying("send", []) : job, signal))) {
    // GitHub makes the commit of a merged pull request.
    await project.mirror.git(["cat-file", "-e", sha]).catch(() => context.fetch());
    await exportCommit(project, tree, sha);
  }

  if (!host) {
    const { prefix, cwd, env } =
      (target.jail ?? !target.public)
        ? shellFor(project, tree, "setup")
        : { prefix: [], cwd: treeFolders(project, tree).work, env: usersEnvironment(context) };
    const argv = [...prefix, "bash", "-c", target.run];
    return runJob(context, { ...job, argv, cwd, env: { ...env, ...variables } }, signal);
  }

  const copy = copyOn(host, project, tree);
  const sent = await runJob(context, copying("send", copy.send), signal);
  if (sent.failure) throw outageOn(host, sent);
  const result = await runJob(context, { ...job, argv: copy.run(target.run, variables) }, signal);
  // A public target that was cut off may have published, so only a person can have it run again.
  if (target.public) return result;
  if (wasCutOff(result)) throw outageOn(host, result);
  const back = release && !result.failure ? await runJob(context, copying("back", copy.bringBack), signal) : undefined;
  if (back?.failure) throw outageOn(host, back);
  return result;
}

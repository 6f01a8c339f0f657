import { existsSync, readFileSync } from "node:fs";
import { fenced } from "../../briefs/prompts.ts";
import { failingPart } from "../../checks/excerpt.ts";
import type { OpenEffect } from "../../core/effects.ts";
import type { EffectContext, ShellCommand } from "../../effects/context.ts";
import { backOff, type EffectTable, type FeatureEffects } from "../../effects/table.ts";
import { Refusal } from "../../errors.ts";
import { exportCommit } from "../../git/export.ts";
import { treeFolders } from "../../jail/tree-folders.ts";
import { fileOnce } from "../../tracker/filing.ts";
import { bugTitle } from "./builds.ts";
import type { Build } from "./events.ts";
import { masked, scanFolder } from "./scan.ts";
import { buildOf } from "./state.ts";

/** A release's targets share one tree, so that what is published is what was built and scanned. */
const releaseTree = "release";

const table: EffectTable<"build" | "build-bug" | "pin" | "scan"> = {
  build: {
    // A command that has begun is followed, and never started again.
    recover: "run-again",
    onFailure: backOff,
    async run(context, effect, signal) {
      const { failure, log } = await context.runCommand(commandFor(context, effect), signal);
      return { failure, log };
    },
  },

  "build-bug": {
    mustFinish: true,
    // An open issue with the bug's title is that bug.
    recover: "run-again",
    onFailure: backOff,
    async run(context, { target }) {
      const { tracker, project, state } = context;
      if (tracker.forge && project.profile.tracker.dry_run) throw new Refusal("tracker.dry_run is set");
      const { sha, failure, log } = buildOf(state, target, null) as Build;
      const command = project.profile.targets.find(({ name }) => name === target)?.run ?? "";
      const output = failingPart(masked(project, log && existsSync(log) ? readFileSync(log, "utf8") : ""));
      const body = `In a clean checkout of ${sha}, this ${failure}:\n\n${fenced(masked(project, command))}\n\nIt printed:\n\n${fenced(output)}\n\nAcceptance: the command succeeds.`;
      const labels = project.profile.order.bug_labels.slice(0, 1);
      return { issue: (await fileOnce(context, { title: bugTitle(target), body, labels })).id };
    },
  },

  pin: {
    recover: "run-again",
    onFailure: backOff,
    async run(context, effect) {
      const sha = effect.sha ?? (await context.fetch());
      await exportCommit(context.project, releaseTree, sha);
      return { sha };
    },
  },

  scan: {
    recover: "run-again",
    onFailure: backOff,
    run: async ({ project }, _effect, signal) => ({
      findings: await scanFolder(project, treeFolders(project, releaseTree).work, signal),
    }),
  },
};

export const effects: FeatureEffects = { table };

function commandFor(context: EffectContext, { id, target, sha, release }: OpenEffect<"build">): ShellCommand {
  const window = `${release ? "release" : "build"}-${target.name}`;
  const tree = release ? releaseTree : window;
  return {
    effect: id,
    window,
    logs: `targets.${window}`,
    run: target.run,
    timeout: target.timeout,
    variables: { CI: "true", PIPELINE_COMMIT: sha, ...(release && { PIPELINE_RELEASE: release }) },
    tree,
    async prepare() {
      if (release) return;
      // The forge makes the commit of a merged pull request, so the mirror may lack it.
      await context.project.mirror.git.catFile(["-e", sha]).catch(() => context.fetch());
      await exportCommit(context.project, tree, sha);
    },
    jail: (target.jail ?? !target.public) ? "setup" : undefined,
    host: target.host,
    copyBack: release !== null && !target.public,
    // A public target that was cut short may have published, so only a person can have it run again.
    neverRepeat: target.public,
  };
}

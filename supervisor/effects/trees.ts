import { writeBrief } from "../../src/briefs/brief.ts";
import { fenced, paragraphs, prompt } from "../../src/briefs/prompts.ts";
import { cleanTree } from "../../src/checks/clean-tree.ts";
import { baseFor } from "../../src/core/fleet/dependencies.ts";
import type { Item, Tree } from "../../src/core/item.ts";
import { get } from "../../src/core/lookup.ts";
import { scout, scouting } from "../../src/core/tiers.ts";
import type { Assignment } from "../../src/core/worker.ts";
import { Refusal } from "../../src/errors.ts";
import { writeWhole } from "../../src/files.ts";
import { rebase } from "../../src/git/changes.ts";
import { cleanItem } from "../../src/git/cleanup.ts";
import { collect, moveClone, setUpClone, signed } from "../../src/git/item-tree.ts";
import { mergeInto } from "../../src/git/merges.ts";
import { baseWithWiki, split } from "../../src/git/wiki.ts";
import { redact, secretsOf } from "../../src/profile/keys.ts";
import type { Step } from "../../src/profile/steps.ts";
import { workerFiles } from "../../src/workers/setup.ts";
import type { Context } from "../context.ts";
import { readAgain } from "../issues.ts";
import type { Handlers } from "./handler.ts";

type Ready = { tree: Tree; warnings: string[] };

export const treeHandlers: Handlers<"prepare" | "collect" | "sync" | "clean"> = {
  prepare: {
    look: "repeat",
    async run(context, effect, signal) {
      const { project, state } = context;
      const assignment = state.assignments[effect.assignment];
      if (!assignment) return { tree: null };
      const remarks = await readAgain(context, effect.item);
      const item = get(context.state.items, effect.item);
      const { tree, warnings } = await (assignment.writes
        ? forWriter(context, item, signal)
        : forReader(context, item, assignment, signal));
      const listed = project.profile.steps.find(({ name }) => name === assignment.step) as Step;
      const step = assignment.seat === scout ? scouting(listed) : listed;
      const brief = await writeBrief(project, { item, step, tree, assignment, warnings, remarks });
      const message = Object.values(state.messages).find(({ body }) => "brief" in body && body.brief === assignment.id);
      const { message: file } = workerFiles(project.paths.worker(assignment.worker));
      if (message) writeWhole(file(message.id), redact(brief, secretsOf(project.profile)));
      return { tree: assignment.writes ? tree : null };
    },
  },

  collect: {
    look: "repeat",
    async run({ project, state }, effect) {
      const item = get(state.items, effect.item);
      const tree = item.tree as Tree;
      return {
        tree: await split(project.mirror, await signed(project, item, await collect(project, item, tree, tree.base))),
      };
    },
  },

  clean: {
    look: "repeat",
    run: async ({ project, state }, { item }) => ({ kept: await cleanItem(project, get(state.items, item)) }),
  },

  sync: {
    look: "repeat",
    run: (context, { item, landing }) => onCurrentBase(context, get(context.state.items, item), landing),
  },
};

async function onCurrentBase(context: Context, item: Item, landing = false): ReturnType<typeof rebase> {
  const { project } = context;
  const tip = await context.fetch();
  if (item.merges) return mergeInto(project.mirror, tip, context.state.branches?.defaultSha ?? tip, item.issue.title);
  const { base, wiki } = await baseWithWiki(project, tip);
  const before = item.tree ? await collect(project, item, item.tree, tip) : untouched(base);
  if (before.wiki && before.change && before.wiki.dir !== wiki?.dir)
    throw new Refusal(`its work was done with the wiki in ${before.wiki.dir}/. Set [wiki] back until it has landed.`);
  const { tree, conflict } = await rebase(
    project.mirror,
    before,
    landing ? base : baseFor(context.state, context.project.profile, item, base),
  );
  return { tree: await split(project.mirror, { ...tree, wiki }), conflict };
}

const untouched = (tip: string): Tree => ({ base: tip, work: tip, change: null });

/** Files move only here, before the brief, and so never under a working model. */
async function forWriter(context: Context, item: Item, signal: AbortSignal): Promise<Ready> {
  const synced = await onCurrentBase(context, item);
  const tree = await moveClone(context.project, item, synced.tree);
  const failure = await setUpClone(context.project, item, tree, signal);
  if (failure && !tree.change) throw new Refusal(`set-up fails on the base, so no model was called. ${failure}`);
  const warnings = [
    paragraphs(synced.conflict && prompt("notes/conflict"), synced.conflict && fenced(synced.conflict)),
    paragraphs(failure && "## Set-up fails in your tree", failure && fenced(failure)),
  ];
  return { tree, warnings };
}

async function forReader(context: Context, item: Item, assignment: Assignment, signal: AbortSignal): Promise<Ready> {
  const tree =
    item.tree ??
    untouched(
      baseFor(
        context.state,
        context.project.profile,
        item,
        (await baseWithWiki(context.project, await context.fetch())).base,
      ),
    );
  const setup = await cleanTree(
    context.project,
    assignment.tree,
    assignment.sha ?? tree.change?.head ?? tree.base,
    signal,
  );
  signal.throwIfAborted();
  return {
    tree,
    warnings: setup && setup.exitCode !== 0 ? ["Set-up failed in your tree, so some commands may not run."] : [],
  };
}

import { writeBrief } from "../../src/briefs/brief.ts";
import { whereToStart } from "../../src/briefs/likely.ts";
import { fenced, paragraphs, prompt } from "../../src/briefs/prompts.ts";
import { cleanTree } from "../../src/checks/clean-tree.ts";
import { isTestFile } from "../../src/checks/kinds.ts";
import { passed } from "../../src/checks/one-check.ts";
import type { Tree } from "../../src/core/evidence.ts";
import type { Item } from "../../src/core/item.ts";
import { baseFor } from "../../src/core/items/dependencies.ts";
import { get, stepOf } from "../../src/core/lookup.ts";
import type { Assignment } from "../../src/core/worker.ts";
import { scout, scouting } from "../../src/core/workers/tiers.ts";
import { stopItem } from "../../src/effects/table.ts";
import { Refusal } from "../../src/errors.ts";
import { writeWhole } from "../../src/files.ts";
import { type Rebased, rebase } from "../../src/git/changes.ts";
import { cleanItem } from "../../src/git/cleanup.ts";
import { collect, prepareClone, retitled, withCurrentMessage } from "../../src/git/item-tree.ts";
import { mergeInto, revertOn } from "../../src/git/merges.ts";
import { HalfDone } from "../../src/git/tree-health.ts";
import { copyIn } from "../../src/git/trees.ts";
import { redact, secretsOf } from "../../src/profile/keys.ts";
import type { Step } from "../../src/profile/steps.ts";
import { outsideFilesOf, type Project, untouchedTree } from "../../src/project.ts";
import { type Conversation, workerFiles } from "../../src/workers/setup.ts";
import type { Context, Rows } from "../context.ts";
import { readAgain } from "../issues.ts";

/** `warnings` tell the worker what went wrong while its tree was made ready. */
type Ready = { tree: Tree; warnings: string[] };

/** What a worker is to start from, and the means to put that on disk. */
type Start = { tree: Tree; makeReady(): Promise<Ready> };

export const treeRows: Rows<"locate" | "prepare" | "collect" | "sync" | "clean"> = {
  locate: {
    recover: "run-again",
    onFailure: stopItem,
    async run(context, { item }) {
      const { mirror, profile } = context.project;
      const { issue } = get(context.state.items, item);
      const search = { git: mirror.git, base: await context.fetch(), issue, isTest: isTestFile(profile) };
      const { files, text } = await whereToStart(search);
      return { files, size: issue.title.length + issue.body.length + text.length };
    },
  },
  prepare: {
    recover: "run-again",
    onFailure: stopItem,
    async run(context, effect, signal) {
      const { project, state } = context;
      const assignment = state.assignments[effect.assignment];
      if (!assignment) return { tree: null };
      const remarks = await readAgain(context, effect.item);
      const item = get(context.state.items, effect.item);
      const start = await (assignment.writes
        ? forWriter(context, item, signal)
        : forReader(context, item, assignment, signal));
      const listed = stepOf(project.profile, assignment) as Step;
      const step = assignment.task === scout ? scouting(listed) : listed;
      // In a large repository both are slow. Neither may be left running if the other fails.
      const writing = writeBrief(project, { item, step, tree: start.tree, assignment, remarks });
      const preparing = start.makeReady();
      await Promise.allSettled([writing, preparing]);
      const { tree, warnings } = await preparing;
      const brief = paragraphs(await writing, ...warnings, ...(await addExtraFiles(context, item, assignment, tree)));
      const message = Object.values(state.messages).find(({ body }) => "brief" in body && body.brief === assignment.id);
      if (message) {
        const files = workerFiles(project.paths.worker(assignment.worker));
        const conversation: Conversation = { item: item.id, continues: assignment.continues };
        writeWhole(files.conversation(message.id), JSON.stringify(conversation));
        writeWhole(files.message(message.id), redact(brief, secretsOf(project.profile)));
      }
      return { tree: assignment.writes ? tree : null };
    },
  },

  collect: {
    recover: "run-again",
    onFailure: stopItem,
    async run({ project, state }, effect) {
      const item = get(state.items, effect.item);
      const tree = item.tree as Tree;
      const collected = await collect(project, item, tree, tree.base);
      return { tree: await withCode(project, await withCurrentMessage(project, item, collected)) };
    },
  },

  clean: {
    inCommand: true,
    recover: "run-again",
    onFailure: { kind: "back-off", tries: 5, anyError: true },
    run: async ({ project, state }, { item }) => ({ kept: await cleanItem(project, get(state.items, item)) }),
  },

  sync: {
    recover: "run-again",
    onFailure: stopItem,
    run: (context, { item, landing }) => onCurrentBase(context, get(context.state.items, item), landing),
  },
};

export async function onCurrentBase(context: Context, item: Item, landing = false): Promise<Rebased> {
  const { project } = context;
  const tip = await context.fetch();
  if (item.reverts) return revertOn(project, tip, item.reverts.sha, item.issue.title);
  if (item.origin === "merge")
    return mergeInto(project, tip, context.state.branches?.defaultSha ?? tip, item.issue.title);
  const fresh = await freshTree(project, tip, item.tree);
  const before = item.tree ? await collect(project, item, item.tree, tip) : fresh;
  const onto = landing ? fresh.base : baseFor(context.state, project.profile, item, fresh.base);
  const { tree, conflict } = await rebase(project, await retitled(project, item, before), onto);
  return {
    tree: await withCode(project, {
      ...fresh,
      base: tree.base,
      work: tree.work,
      change: tree.change,
      leftOut: tree.leftOut,
    }),
    conflict,
  };
}

const freshTree = async (project: Project, tip: string, before: Tree | null): Promise<Tree> =>
  outsideFilesOf(project)?.startFrom(project, tip, before) ?? untouchedTree(tip);

const withCode = async (project: Project, tree: Tree): Promise<Tree> =>
  outsideFilesOf(project)?.withCode(project.mirror, tree) ?? tree;

/** Files move only here, before the brief is sent, and so never under a working model. */
async function forWriter(context: Context, item: Item, signal: AbortSignal): Promise<Start> {
  try {
    const synced = await onCurrentBase(context, item);
    return { tree: synced.tree, makeReady: () => moveAndSetUp(context.project, item, synced, signal) };
  } catch (error) {
    const { tree } = item;
    if (!(error instanceof HalfDone) || !tree) throw error;
    // Only a coder can tell what is to be kept, so the tree stays as the last one left it.
    const warnings = [paragraphs("## Git is in the middle of something in your tree", error.advice)];
    return { tree, makeReady: async () => ({ tree, warnings }) };
  }
}

async function moveAndSetUp(project: Project, item: Item, synced: Rebased, signal: AbortSignal): Promise<Ready> {
  const { tree, failure } = await prepareClone(project, item, synced.tree, signal);
  if (failure && !tree.change) throw new Refusal(`set-up fails on the base, so no model was called. ${failure}`);
  const warnings = [
    paragraphs(synced.conflict && prompt("notes/conflict"), synced.conflict && fenced(synced.conflict)),
    paragraphs(failure && "## Set-up fails in your tree", failure && fenced(failure)),
  ];
  return { tree, warnings };
}

async function forReader(context: Context, item: Item, assignment: Assignment, signal: AbortSignal): Promise<Start> {
  const { project } = context;
  const untouched = async (): Promise<Tree> => {
    const { base } = await freshTree(project, await context.fetch(), null);
    return untouchedTree(baseFor(context.state, project.profile, item, base));
  };
  const tree = item.tree ?? (await untouched());
  async function makeReady(): Promise<Ready> {
    const setup = await cleanTree(project, assignment.tree, assignment.sha ?? tree.change?.head ?? tree.base, signal);
    signal.throwIfAborted();
    return { tree, warnings: passed(setup) ? [] : ["Set-up failed in your tree, so some commands may not run."] };
  }
  return { tree, makeReady };
}

/** Returns what the brief says of them. */
async function addExtraFiles(
  { project, state }: Context,
  item: Item,
  assignment: Assignment,
  tree: Tree,
): Promise<string[]> {
  const sha = assignment.writes ? tree.work : (assignment.sha ?? tree.change?.head ?? tree.base);
  const files = (
    await Promise.all(project.hooks.map(async (hook) => hook.extraFiles?.(project, state, item, sha) ?? []))
  ).flat();
  await copyIn(project, assignment.tree, files);
  return files.map(({ note }) => note);
}

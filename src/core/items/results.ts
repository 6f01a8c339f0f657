import type { EntryDraft } from "../entry.ts";
import { type CheckRun, codeBase, lastCheck, type Tree } from "../evidence.ts";
import type { Item, Landing } from "../item.ts";
import { entryOfType, get } from "../lookup.ts";
import { addEntry, notify } from "../queue/state.ts";
import type { Reducers } from "../reducers.ts";
import type { State } from "../state.ts";
import { fireTimers } from "../timers/state.ts";
import { messageResult } from "./message.ts";

/** What an item keeps of its effects. What happened in the world is kept even if the item has moved on since. */
export const resultReducers: Reducers = {
  onEffect: {
    locate: {
      done(state, { item }, result) {
        get(state.items, item).located = { ...result };
      },
    },
    prepare: {
      done(state, effect, { tree }) {
        if (tree) setTree(get(state.items, effect.item), tree);
        const assignment = state.assignments[effect.assignment];
        if (assignment) assignment.prepared = true;
      },
    },
    collect: {
      done(state, { item }, { tree }) {
        setTree(get(state.items, item), tree);
      },
    },
    split: {
      done(state, { item }, { children }) {
        get(state.items, item).children = children;
      },
    },
    check: {
      done(state, effect, run, at) {
        const item = get(state.items, effect.item);
        // A run that was under way when the issue was edited judged the old text.
        if (item.stepRun.id !== effect.stepRun && item.editedFrom) return;
        item.checks[run.sha] = run;
        if (run.baseRed && item.stepRun.id === effect.stepRun) blameBase(state, item, run, at);
      },
    },
    sync: {
      started(state, { item, landing }) {
        if (landing) state.landing = item;
      },
      done(state, effect, { tree }) {
        const item = get(state.items, effect.item);
        setTree(item, tree);
        if (item.stepRun.id === effect.stepRun) delete item.stepRun.results.check;
      },
    },
    publish: {
      done(state, { item, sha }, { foreign }) {
        if (!foreign) get(state.items, item).published = sha;
      },
    },
    push: {
      started: (state, effect) => beginLanding(state, effect, [effect.item]),
      done(state, { item, sha }, { pushed }, at) {
        if (pushed) markLanded(state, item, { sha, at });
      },
    },
    resolve: {
      done(state, effect, { closed }) {
        const item = get(state.items, effect.item);
        if (closed) item.issue = { ...item.issue, open: false };
      },
    },
  },
};

/** A commit that differs from the last only in its message keeps its checks, unless one of them judged the message. */
function setTree(item: Item, tree: Tree): void {
  const [before, after] = [item.tree?.change, tree.change];
  const run = before && item.checks[before.head];
  if (run && after?.patch === before.patch && tree.base === item.tree?.base && !messageResult(item))
    item.checks[after.head] ??= { ...run, sha: after.head };
  item.tree = tree;
}

/** Marks an effect as the one that puts some items on the base. Their checks are green by then. */
export function beginLanding(state: State, effect: State["effects"][string], items: string[]): void {
  effect.lands = items;
  fireTimers(state, "gate-green");
}

export function markLanded(state: State, item: string, landing: Landing): void {
  const { sha, at, place } = landing;
  get(state.items, item).landed = landing;
  if (!place) state.pushed = sha;
  notify(state, { kind: "landed", item, text: `landed as ${sha.slice(0, 7)}`, sha }, at);
  fireTimers(state, "push");
}

/** However many items meet a red base, it makes one entry. The landing queue stays open for a change that mends it. */
function blameBase(state: State, item: Item, run: CheckRun, at: number): void {
  if (state.landing === item.id) state.landing = null;
  if (entryOfType(state, "red-base") || state.branches?.baseSha !== (item.tree && codeBase(item.tree))) return;
  state.train.redBaseAt = state.seq;
  addEntry(state, redBaseEntry(lastCheck(run), run.failure), at);
}

export const redBaseEntry = (check: string | null | undefined, failure: string | null): EntryDraft => ({
  type: "red-base",
  kind: "stop",
  item: null,
  text: `The base itself is red on "${check}". Items that fail there wait until it moves.\n\n${failure}`,
  choices: [{ label: "check again", action: "dismiss" }],
});

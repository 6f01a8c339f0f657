import { entryOfType } from "../../core/lookup.ts";
import { removeEntry } from "../../core/queue/state.ts";
import type { Reducers } from "../../core/reducers.ts";
import type { State } from "../../core/state.ts";

const keptCommits = 100;

export const reducers: Reducers = {
  on: {
    "ci.asked"(state, { run, sha, branch }) {
      state.ci.branches[branch] = { run, sha };
      remember(state, sha, false);
    },
    "ci.lost": (state, { sha }) => remember(state, sha, true),

    "ci.red"(state, { sha, names, logs, commits }) {
      const mending = state.ci.red?.mending.filter((id) => state.items[id]?.landed === null) ?? [];
      // A pull request that kept its turn would keep the fix from landing.
      if (!state.ci.red) state.landing = null;
      state.ci.red = { sha, names, logs, commits, mending };
    },
    "ci.mending"({ ci: { red } }, { items }) {
      if (red) red.mending = items;
    },
    "ci.green"(state, _event, at) {
      state.ci.greenAt = at;
      lift(state);
    },
    "ci.ignored"(state, { names }) {
      state.ci.ignored = names;
      lift(state);
    },
  },

  onEffect: {
    "ci-remove": {
      done(state, { branch }) {
        delete state.ci.branches[branch];
      },
      failed(state, { branch }, { retryAt }) {
        if (retryAt === null) delete state.ci.branches[branch];
      },
    },
  },
};

/** A run is named for its effect. The same effect's run on the base has a suffix. */
export const isWanted = ({ effects }: State, run: string): boolean => Object.hasOwn(effects, run.replace(/_.*/, ""));

function remember({ ci }: State, sha: string, lost: boolean): void {
  ci.commits = [...ci.commits.filter((known) => known.sha !== sha), { sha, lost }].slice(-keptCommits);
}

function lift(state: State): void {
  state.ci.red = null;
  removeEntry(state, entryOfType(state, "red-ci"));
}

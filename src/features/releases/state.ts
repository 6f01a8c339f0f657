import type { Failure } from "../../core/effects.ts";
import { entryOfType, get } from "../../core/lookup.ts";
import { removeEntry } from "../../core/queue/state.ts";
import type { Reducers } from "../../core/reducers.ts";
import type { State } from "../../core/state.ts";
import type { Target } from "../../profile/gate.ts";
import type { Build, Release } from "./events.ts";

export const reducers: Reducers = {
  on: {
    "release.asked"(state, { name }) {
      removeEntry(state, entryOfType(state, "release"));
      state.builds = state.builds.filter(({ release }) => release === null);
      state.release = { name, sha: null, pinned: false, findings: null, approved: false, error: null };
    },
    "release.finished"(state, { name }) {
      state.release = null;
      markReleased(state, name);
    },
    "entry.closed"(state, { entry: id, approved }) {
      const { type, kind } = get(state.queue, id);
      if (type !== "release") return;
      if (!approved) cancel(state);
      else if (kind === "approval") releaseOf(state).approved = true;
      else tryAgain(state);
    },
  },

  onEffect: {
    build: {
      started(state, { target, release, sha }, at) {
        const build: Build = { ...waitingBuild(target, release, sha), state: "running", at };
        if (buildOf(state, target.name, release)) updateBuild(state, target.name, release, build);
        else state.builds.push(build);
      },
      done(state, { target, release, since }, result, at) {
        const red = result.failure !== null;
        const unfiled = red && !release ? since : null;
        updateBuild(state, target.name, release, { ...result, state: red ? "red" : "green", at, unfiled });
        if (release && target.public && !red) markReleased(state, release);
      },
      // No change to the code would mend this, so it makes no bug.
      failed(state, { target, release }, { error, at, retryAt }) {
        const next = retryAt === null ? "red" : "waiting";
        updateBuild(state, target.name, release, { state: next, at, failure: `could not run: ${error}` });
      },
    },
    "build-bug": {
      done: (state, { target }) => updateBuild(state, target, null, { unfiled: null }),
      failed(state, { target }, { error, retryAt }) {
        const failure = `${buildOf(state, target, null)?.failure}; no bug could be filed: ${error}`;
        if (retryAt === null) updateBuild(state, target, null, { unfiled: null, failure });
      },
    },
    pin: {
      done(state, { targets }, { sha }) {
        const { name } = Object.assign(releaseOf(state), { sha, pinned: true });
        const builds = targets.map((target) => waitingBuild(target, name, sha));
        state.builds = [...state.builds.filter(({ release }) => release === null), ...builds];
      },
      failed,
    },
    scan: {
      done(state, _effect, { findings }) {
        releaseOf(state).findings = findings;
      },
      failed,
    },
  },
};

export const buildOf = ({ builds }: State, target: string, release: string | null): Build | undefined =>
  builds.find((build) => build.target === target && build.release === release);

export const waitingBuild = (target: Pick<Target, "name" | "public">, release: string | null, sha: string): Build => ({
  target: target.name,
  release,
  public: target.public,
  sha,
  state: "waiting",
  at: null,
  failure: null,
  log: null,
  unfiled: null,
});

const releaseOf = ({ release }: State): Release => release as Release;

function updateBuild(state: State, target: string, release: string | null, changes: Partial<Build>): void {
  Object.assign(buildOf(state, target, release) as Build, changes);
}

function markReleased({ released }: State, name: string): void {
  if (!released.includes(name)) released.push(name);
}

function failed(state: State, _effect: unknown, { error, retryAt }: Failure): void {
  if (retryAt === null) releaseOf(state).error = error;
}

function cancel(state: State): void {
  state.release = null;
  state.builds = state.builds.filter((build) => build.release === null || build.state !== "waiting");
}

/** Once part of a release may have gone out, only the targets that failed run again. */
function tryAgain(state: State): void {
  const release = releaseOf(state);
  if (!release.approved) Object.assign(release, { pinned: false, findings: null, error: null });
  else for (const build of state.builds) if (build.release && build.state === "red") build.state = "waiting";
}

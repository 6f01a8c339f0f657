import assert from "node:assert/strict";
import { bugTitle } from "../../../src/features/releases/builds.ts";
import { fetch, fresh } from "../git.ts";
import { fileOnce } from "../tracker.ts";

const targets = [
  { name: "nightly", run: "true" },
  { name: "package", run: "true", on: "release" },
  { name: "upload", run: "true", on: "release", public: true },
  { name: "announce", run: "true", on: "release", public: true },
];

export const releases = {
  isOn: ({ features }) => features.includes("releases"),
  settings: { targets },
  /** `folder` is the release's checkout. `yes` holds the public targets that a person's last yes still covers. */
  initial: () => ({ releases: { folder: null, yes: new Set(), published: new Set(), runs: new Map() } }),

  effects: {
    build: { takes: 300_000, remote: true, hasBegun: (sim, { id }) => sim.releases.runs.has(id), run: build },
    "build-bug": { remote: true, run: (sim, { target }) => ({ issue: fileOnce(sim, { title: bugTitle(target) }) }) },
    pin: {
      remote: true,
      run(sim, { sha }) {
        sim.releases.folder = { sha: sha ?? fetch(sim), built: false, clean: false };
        return { sha: sim.releases.folder.sha };
      },
    },
    scan: {
      run(sim) {
        const { folder } = sim.releases;
        assert(folder.built, "a release is scanned before it is built");
        folder.clean = !sim.strikes("leak");
        return { findings: folder.clean ? [] : ["a key"] };
      },
    },
  },

  async outside(sim) {
    if (sim.supervisor && sim.chance(0.15)) await sim.command("release", { name: sim.pick(["1.0", fresh(sim, "v")]) });
  },

  afterEvent({ releases, state }, { type, entry, approved }, before) {
    if (type === "release.asked") releases.yes.clear();
    if (type !== "entry.closed" || !approved || before.queue[entry].type !== "release") return;
    if (before.queue[entry].kind === "approval" || releases.yes.has(state.release.name))
      releases.yes = new Set([state.release.name, "upload", "announce"]);
  },

  whenQuiet({ state: { release, queue, pushed, builds } }) {
    assert(!release || Object.values(queue).some(({ type }) => type === "release"), "a release waits for nothing");
    const last = builds.find(({ target }) => target === "nightly");
    assert(!pushed || (last?.sha === pushed && ["green", "red"].includes(last.state)), "the last push is never built");
  },
};

/** As with the real runner, a command that began before a crash is followed and not run again. */
function build(sim, { id, target, sha, release }) {
  const { runs, folder, yes, published } = sim.releases;
  if (runs.has(id)) return runs.get(id);
  const failure = sim.strikes("redBuild") ? "exited with 1" : null;
  if (release) assert.equal(sha, folder.sha, "a release runs on another commit than its checkout");
  if (target.public) {
    assert(folder.built && folder.clean, `${target.name} publishes what was not built and scanned`);
    assert(yes.has(release) && yes.delete(target.name), `${target.name} runs without a yes of its own`);
    assert(!published.has(`${release} ${target.name}`), `${target.name} publishes ${release} twice`);
    if (!failure) published.add(`${release} ${target.name}`);
  } else if (release) Object.assign(folder, { built: !failure, clean: false });
  runs.set(id, { failure, log: null });
  return runs.get(id);
}

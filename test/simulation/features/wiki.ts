import assert from "node:assert/strict";
import { Outage } from "../../../src/errors.ts";
import { commitOf } from "../git.ts";
import { beforeLanding, confirmEvidence } from "../promises.ts";
import { confirmClaim } from "./machines.ts";

export const wiki = {
  isOn: ({ features }) => features.includes("wiki"),
  settings: { wiki: { enabled: true } },
  initial: () => ({ wiki: { version: 0, published: new Set() } }),
  effects: { wiki: { takes: 5000, remote: true, run: publishPages } },

  outside(sim) {
    if (sim.strikes("outsidePush")) sim.wiki.version += 1;
  },

  whenQuiet({ state, truth, wiki }) {
    // What another machine has landed has no worker here, and its pages are that machine's.
    for (const { id, reason, tree, issue } of Object.values(state.items).filter(({ done }) => done?.worker)) {
      const { files = [], patch } = tree?.change ?? {};
      if (reason?.startsWith("landed") && files.includes("wiki/Home.md") && truth.ready.has(`${patch} ${issue.body}`))
        assert(wiki.published.has(patch), `#${id} closes without its pages`);
    }
  },
};

function publishPages(sim, _effect, item) {
  const { head, patch, files } = item.tree.change;
  if (!item.landed) confirmClaim(sim, item.id);
  if (!item.landed && !confirmEvidence(sim, [item.id])) throw new Outage("its evidence has changed");
  if (!sim.wiki.published.has(patch)) {
    if (files.includes("a.js")) assert(sim.truth.landed.has(item.id), `the pages of #${item.id} go before its code`);
    else if (!item.landed) beforeLanding(sim, { sha: head }, item);
    assert(
      [...sim.truth.ready].some((key) => key.startsWith(`${commitOf(sim, head).patch} `)),
      `the pages of #${item.id} go out without a review`,
    );
    sim.wiki.published.add(patch);
    sim.wiki.version += 1;
  }
  return { sha: `pages-${patch}` };
}

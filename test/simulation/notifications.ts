import assert from "node:assert/strict";

export const notifications = {
  isOn: ({ features }) => features.includes("notify"),
  settings: { notify: { command: "true" } },
  initial: () => ({ notified: new Set() }),
  effects: { notify: { run: (sim) => ({ error: sim.strikes("red") ? "exit 1" : null }) } },

  afterEvent({ notified }, { type, effect }) {
    if (type !== "effect.started" || effect.kind !== "notify") return;
    const { entry, again, sha, item } = effect.news;
    const subject = again ? `${entry} again` : (entry ?? sha);
    // A commit that was lost may land again, as another item.
    const news = `${subject} of #${item}`;
    assert(!subject || !notified.has(news), `a person is notified of ${news} twice`);
    notified.add(subject).add(news);
  },

  whenQuiet({ state, notified }) {
    for (const { id, source } of Object.values(state.queue))
      assert(source === "notify" || notified.has(id) || notified.has(`${id} again`), `nobody is notified of ${id}`);
    assert(!state.pushed || notified.has(state.pushed), "nobody is notified of a landing");
  },
};

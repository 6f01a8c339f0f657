import assert from "node:assert/strict";

export const ntfy = {
  isOn: ({ features }) => features.includes("ntfy"),
  settings: { notify: { ntfy: "http://127.0.0.1/shop" } },
  initial: () => ({ onPhone: new Set() }),

  effects: {
    ntfy: { remote: true, run: (sim, { entry }) => void sim.onPhone.add(entry) },
  },

  afterEvent({ state }, { type, effect }) {
    if (type === "effect.started" && effect.kind === "ntfy")
      assert(!state.queue[effect.entry].held, `${effect.entry} goes to the phone while the manager has it`);
  },

  whenQuiet({ state, onPhone }) {
    for (const { id, held } of Object.values(state.queue)) assert(held || onPhone.has(id), `${id} is not on the phone`);
  },
};

import assert from "node:assert/strict";
import { proposal } from "./specs.ts";

export const manager = {
  isOn: ({ features }) => features.includes("manager"),
  settings: { manager: { acts: true } },
  initial: () => ({ manager: { rulings: new Set(), retried: new Set() } }),

  answered({ manager }, _entry, { label }) {
    manager.rulings.add(label);
  },

  afterEvent({ manager }, { type, item, by, ruling }, before) {
    if (type === "manager.settled")
      assert(manager.rulings.has(ruling.split(": ").at(-1)), "the manager settles a question by no ruling");
    if (type === "issue.seen")
      for (const id of manager.retried)
        if ((before.items[id]?.status ?? "closed") === "closed") manager.retried.delete(id);
    if (type !== "item.retried") return;
    if (!by) return void manager.retried.delete(item);
    assert(!manager.retried.has(item), `the manager retries #${item} twice`);
    assert(!before.items[item].reason.startsWith("stopped by you"), `the manager undoes a person's stop of #${item}`);
    manager.retried.add(item);
  },
};

/** The tool that the manager calls about an entry of the queue, with its input. It may cite what nobody has said. */
export function managersCall(sim, { id, type, item, request }) {
  if (request) return ["propose", proposal];
  if (type === "question") return ["settle", { question: id, answer: "That one.", ruling: sim.pick(["this", "that"]) }];
  return ["recommend", { item, action: sim.pick(["steer", "resume", "stop", "nothing"]), reason: "The logs say so." }];
}

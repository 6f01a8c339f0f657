import assert from "node:assert/strict";

/** Items leave the state as soon as they may, so that every rule meets their absence. */
export const archive = {
  isOn: ({ archives }) => archives,
  settings: { archive: { keep: 0 } },
  initial: () => ({ archived: new Set() }),

  afterEvent({ archived, truth, issues, state }, event, before) {
    if (event.type === "issue.seen" && archived.delete(event.issue.id)) {
      assert(issues.get(event.issue.id).open, `#${event.issue.id} comes back with its issue closed`);
      truth.landed.delete(event.issue.id);
    }
    if (event.type !== "archived") return;
    for (const id of event.items) {
      const { status, landed, tree, origin } = before.items[id];
      assert(status === "closed", `#${id} is archived while ${status}`);
      assert(landed || !tree?.change || origin === "merge", `#${id} is archived with work that never landed`);
      assert(!state.writtenBack[id], `the writes to #${id} stay in the state`);
      archived.add(id);
    }
  },
};

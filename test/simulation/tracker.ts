import assert from "node:assert/strict";
import { stateLabels } from "../../src/core/issues/write-back.ts";

// The issue tracker: what the pipeline files there, and what it writes back.

export const tracker = {
  isOn: () => true,
  initial: () => ({ issues: new Map(), labels: new Map() }),

  effects: {
    resolve: {
      remote: true,
      run(sim, { item, close }) {
        if (close) sim.issues.set(item, { ...sim.issues.get(item), open: false });
        sim.after(1000, () => sim.readIssues());
        return { closed: close };
      },
    },
    split: {
      remote: true,
      run(sim, { drafts }) {
        const children = [];
        for (const draft of drafts) children.push(fileOnce(sim, { ...draft, after: children.slice(-1) }));
        return { children };
      },
    },
    "write-back": {
      remote: true,
      run(sim, { issue, label }) {
        sim.labels.set(issue, label);
        return { written: true };
      },
    },
  },

  afterEvent({ state }, { type, effect }) {
    if (type !== "effect.started" || effect.kind !== "write-back") return;
    const sent = state.writtenBack[effect.issue]?.keys ?? [];
    assert(!effect.notes.some(({ key }) => sent.includes(key)), `#${effect.issue} gets a comment twice`);
  },

  whenQuiet({ state, profile, labels }) {
    if (profile.tracker.kind === "local") return;
    for (const { id, status, issue, origin, ownership } of Object.values(state.items)) {
      if (origin !== "issue" || !issue.open || ownership === "taken-over" || status === "running") continue;
      assert.equal(
        labels.get(id) ?? null,
        stateLabels[status] ?? null,
        `the label of #${id} does not show it as ${status}`,
      );
    }
  },
};

export function addIssue(sim, id, { title = `Issue ${id}`, body = "", milestone = null, after = [], files = [] }) {
  // Only issues that are filed already, so there is no cycle.
  const known = after.filter((other) => sim.issues.has(other));
  sim.issues.set(id, { id, title, body, open: true, labels: [], milestone, after: known, files });
  sim.readIssues();
}

/** Files an issue for the pipeline, unless an open one has its title. Gives its id. */
export function fileOnce(sim, draft) {
  const known = [...sim.issues.values()].find(({ open, title }) => open && title === draft.title);
  if (known) return known.id;
  const id = `${100 + sim.issues.size}`;
  addIssue(sim, id, draft);
  return id;
}

export function setOpen(sim, id, open) {
  sim.issues.set(id, { ...sim.issues.get(id), open });
  sim.readIssues();
}

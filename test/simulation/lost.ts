// The base is set back, and issues' files go missing for a while.
import assert from "node:assert/strict";
import { isDealtWith, reportLost } from "../../src/core/items/lost.ts";
import { commitOf, fetch } from "./git.ts";

export const lost = {
  isOn: ({ land, features }) => land === "push" && !features.includes("wiki"),
  initial: () => ({ dropped: [], absent: [] }),

  outside(sim) {
    const { git, state } = sim;
    const item = Object.values(state.items).findLast(({ landed }) => landed?.head && landed.sha === git.base.at(-1));
    if (item?.origin === "issue" && item.status === "closed" && !state.landing && sim.strikes("baseSetBack")) {
      const head = git.base.pop();
      const { parent, patch } = commitOf(sim, head);
      const change = { head, patch, files: ["a.js"], added: 1, removed: 0 };
      sim.dropped.unshift({ item: item.id, subject: item.issue.title, base: parent, change });
    }
    const issue = sim.strikes("absentIssue") && sim.pick([...sim.issues.values()]);
    if (issue?.open && state.items[issue.id]) {
      sim.after(sim.upTo(600_000), () => setAbsent(sim, []));
      setAbsent(sim, [issue.id]);
    }
    report(sim);
  },
  mend: report,

  whenQuiet({ state, dropped, git }) {
    const entries = Object.values(state.queue).filter(({ type }) => type === "lost-work");
    assert(entries.length <= 1, "lost work is listed twice");
    for (const { item, change } of entries[0]?.commits ?? [])
      assert(
        dropped.some((one) => one.change.head === change.head) && !isDealtWith(state, item, change.head),
        `${change.head} is listed as lost, with the base at ${git.base.at(-1)}`,
      );
  },
};

function setAbsent(sim, ids) {
  sim.absent = ids;
  sim.readIssues();
}

function report(sim) {
  if (!sim.supervisor || sim.dropped.length === 0) return;
  fetch(sim);
  sim.append(reportLost(sim.state, sim.dropped));
}

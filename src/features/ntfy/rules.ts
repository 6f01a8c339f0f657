import { failureKey } from "../../core/failures.ts";
import { isUnderWay } from "../../core/lookup.ts";
import { type FeatureRules, firstOf, type Rule, start } from "../../core/world.ts";
import { schemas } from "./events.ts";
import { commitOf, reducers } from "./state.ts";

/** Sends the entries that the topic lacks, oldest first. One goes again as a reminder, or when its commit changes. */
const sendToNtfy: Rule = ({ state, profile, due }) => {
  const topic = profile.notify.ntfy;
  if (!topic || isUnderWay(state, "ntfy")) return [];
  return firstOf(Object.values(state.queue), (entry) => {
    const { id, held, raised, sent } = entry;
    const [commit, again] = [commitOf(state, entry), Boolean(raised)];
    if (held || (sent?.topic === topic && sent.commit === commit && sent.again === again)) return [];
    // Unlike `attempt`, this lets `run --until-idle` end while the server is down. The next run sends the entry.
    const retryAt = state.failures[failureKey({ kind: "ntfy" })]?.retryAt;
    return !retryAt || due(retryAt) ? start({ kind: "ntfy", entry: id, topic, commit, again }) : [];
  });
};

export const rules: FeatureRules = {
  ...reducers,
  schemas,
  last: [sendToNtfy],

  describe(event) {
    if (event.type !== "ntfy.tapped") return;
    const { about, entry, label, refusal } = event;
    return [about, `"${label}" was tapped for ${entry} in ntfy${refusal ? `, and refused: ${refusal}` : ""}`];
  },
};

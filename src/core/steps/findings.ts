import type { Verdict } from "../evidence.ts";
import { titleKey } from "../issues/titles.ts";
import type { Item } from "../item.ts";

const severities = ["blocker", "major", "minor"];
const tag = /^\W*(?:F\d+\W+)?(?:(blocker|major|minor)[\]):*-]+\s*)?/i;

/** Two findings are one if they have the same words, whatever their case, punctuation and severity. */
const keyOf = (finding: string): string => titleKey(finding.replace(tag, ""));

/** The findings of several verdicts as one list, gravest first. An id stays with its finding for the item's whole life. */
export function mergedFindings(item: Item, verdicts: Verdict[]): string {
  const ids = [...new Set(item.verdicts.flatMap(({ findings }) => findings.map(keyOf)))];
  const raised = verdicts.flatMap(({ task, findings }) =>
    findings.map((text) => ({ task, text, rank: severities.indexOf(text.match(tag)?.[1]?.toLowerCase() ?? "major") })),
  );
  const merged = Map.groupBy(
    raised.toSorted((a, b) => a.rank - b.rank),
    ({ text }) => keyOf(text),
  );
  return [...merged]
    .map(([key, same]) => {
      const { text, rank } = same[0] as (typeof same)[number];
      const tasks = [...new Set(same.map(({ task }) => task))].join(", ");
      return `- F${ids.indexOf(key) + 1} [${severities[rank]}] (${tasks}) ${text.match(tag)?.[1] ? text.replace(tag, "") : text}`;
    })
    .join("\n");
}

import { baseName } from "../lookup.ts";
import { landedHead } from "../pull.ts";
import { start } from "../world.ts";
import type { At, Decision } from "./moves.ts";

/** Closes the issue, or leaves it open with what the coder said is left. */
export function closeStep({ world, item }: At): Decision {
  const { landed, done } = item;
  const residue = landed && done?.residue;
  const outcome = landed
    ? `landed on ${landed.sha === item.wikiCommit ? "the wiki" : baseName(world)} as ${landed.sha.slice(0, 10)}`
    : item.children.length > 0
      ? `done in ${item.children.map((id) => `#${id}`).join(", ")}`
      : "closed without a change";
  if (item.stepRun.results.resolve || item.merges) {
    return [{ type: "item.closed", item: item.id, reason: residue ? `${outcome}; the issue stays open` : outcome }];
  }
  const rungs = item.checks[landedHead(item) ?? ""]?.rungs.filter((rung) => rung.result === "green") ?? [];
  const paragraphs = [
    `${outcome[0]?.toUpperCase()}${outcome.slice(1)}.`,
    rungs.length > 0 && `Checks: ${rungs.map((rung) => rung.name).join(", ")}.`,
    !landed && done?.summary,
    residue && `Left to do: ${residue}`,
  ];
  return start({ kind: "resolve", item: item.id, text: paragraphs.filter(Boolean).join("\n\n"), close: !residue });
}

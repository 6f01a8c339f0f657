import { greenChecks } from "../evidence.ts";
import { hasIssue, landedHead } from "../item.ts";
import { baseName, itemList } from "../lookup.ts";
import { type At, type Decision, start } from "../world.ts";

/** Closes the issue, or leaves it open with what the coder said is left. */
export function closeStep({ world, item }: At): Decision {
  const { landed, done } = item;
  const residue = landed && done?.residue;
  const outcome = landed
    ? `landed on ${landed.place ?? baseName(world)} as ${landed.sha.slice(0, 10)}`
    : item.children.length > 0
      ? `done in ${itemList(item.children)}`
      : "closed without a change";
  if (item.reverts && landed && !item.stepRun.results.resolve) {
    const text = `Reverted on ${baseName(world)} by ${landed.sha.slice(0, 10)}. \`pipeline start ${item.reverts.item}\` has it done again.`;
    return start({ kind: "resolve", item: item.id, text, close: false });
  }
  if (item.stepRun.results.resolve || !hasIssue(item)) {
    return [{ type: "item.closed", item: item.id, reason: residue ? `${outcome}; the issue stays open` : outcome }];
  }
  const checks = greenChecks(item.checks[landedHead(item) ?? ""]);
  const paragraphs = [
    `${outcome[0]?.toUpperCase()}${outcome.slice(1)}.`,
    checks.length > 0 && `Checks: ${checks.join(", ")}.`,
    !landed && done?.summary,
    residue && `Left to do: ${residue}`,
  ];
  return start({ kind: "resolve", item: item.id, text: paragraphs.filter(Boolean).join("\n\n"), close: !residue });
}

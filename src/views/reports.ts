import type { Output } from "../api/commands.ts";
import type { Detail, Sentence } from "../api/shapes.ts";
import { clock, indented, plural, shortened } from "../api/text.ts";
import { itemList } from "../core/lookup.ts";
import type { Block, Printed } from "./model.ts";
import { present } from "./parts.ts";

export const sentenceText = ({ at, item, text }: Sentence): string => `${clock(at)} ${item ? `#${item} ` : ""}${text}`;

export function printedLog(sentences: Sentence[]): Printed {
  if (sentences.length === 0) return ["Nothing has happened yet."];
  const days = Map.groupBy(sentences, ({ at }) => new Date(at).toDateString());
  return [...days].map(([day, said]) => `${day}\n${said.map(sentenceText).join("\n")}`);
}

/** An item's blocks under its title, with the earlier reviews and the paths that a screen has no room for. */
export function printedItem({ id, title, status, change, checks, verdicts, tree }: Detail, blocks: Block[]): Printed {
  const earlier = verdicts
    .filter((one) => one !== verdicts.findLast(({ seat }) => seat === one.seat))
    .flatMap(({ seat, verdict, sha, model, findings }) => [
      `${seat}: ${verdict} for ${sha.slice(0, 10)} by ${model}`,
      ...findings.map((finding) => indented(`- ${finding}`)),
    ]);
  const logs = checks?.rungs.flatMap(({ name, log }) => (log ? `The log of ${name}: ${log}` : [])) ?? [];
  return [
    `#${id} ${title} (${status})`,
    change &&
      `Commit ${change.head.slice(0, 10)} on ${change.base.slice(0, 10)}:\n${indented(change.files.join("\n"))}`,
    ...blocks,
    earlier.length > 0 && `Earlier reviews:\n${indented(earlier.join("\n"))}`,
    present(tree && `Its tree: ${tree}`, ...logs).join("\n"),
  ];
}

export function printedCleanUp({ removed, kept, removedRecords, space }: Output<"clean">): Printed {
  const gone = present(
    removed.length > 0 && `Removed the trees of ${itemList(removed)}.`,
    removedRecords > 0 && `Removed ${plural(removedRecords, "folder")} of old conversations and logs.`,
  );
  return [
    gone.join("\n") || "Removed nothing.",
    ...kept.map(({ item, tree, why }) => `Kept #${item}: ${why}\n  ${tree}`),
    space.map(({ name, bytes, path }) => [name, `${(bytes / 1e6).toFixed(1)} MB`, path]),
  ];
}

export function printedOrder(queued: Output<"next">): Printed {
  const rows = queued.map(({ id, title, because, waits }) => [
    `#${id}`,
    shortened(title, 40),
    because.join(", "),
    waits ?? "ready",
  ]);
  return [rows.length > 0 ? [["ITEM", "TITLE", "PLACE", "NOW"], ...rows] : "Nothing is queued."];
}

export function printedFlow({ steps, roles }: Output<"steps">): Printed {
  const rows = steps.map(({ name, kind, role, lenses, onOk, onFail, retries, shared }) => [
    name,
    present(role ?? kind, lenses.join(", ")).join(": "),
    onOk && `→ ${onOk}`,
    onFail && `✗ ${onFail}${retries === null ? "" : `, ${plural(retries, "time")}`}${shared ? " (shared)" : ""}`,
  ]);
  const reaches = roles.map(({ role, models, reads, writes, network, hosts, variables }) => {
    const reached = hosts?.length ? hosts : [network && !hosts ? "yes" : "none"];
    const lists = Object.entries({ models, reads, writes, network: reached, variables });
    const lines = lists.map(([label, values]) => values.length > 0 && `  ${label.padEnd(11)}${values.join(", ")}`);
    return present(role, ...lines).join("\n");
  });
  return [rows, ...reaches];
}

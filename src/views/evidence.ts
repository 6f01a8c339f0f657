import type { Output } from "../api/commands.ts";
import type { Detail } from "../api/shapes.ts";
import { plural, seconds, uncoloured } from "../api/text.ts";
import type { Block, Result, Tone } from "./model.ts";
import { code, dim, plain, present, toned } from "./parts.ts";

/** What a person judges a landing by. */
export function evidence(detail: Detail): Block[] {
  const { id, title, subject, change, checks, proof, verdicts, summary, residue, leftOut, refusedHosts } = detail;
  const checked = (checks?.rungs ?? []).map(({ name, result, ms, note }): Result => {
    return { result, name, note: present(result !== "skipped" && seconds(ms), note).join(" "), findings: [] };
  });
  const latest = [...new Map(verdicts.map((verdict) => [verdict.seat, verdict])).values()];
  const reviews = latest.map(
    ({ seat, verdict, model, current, findings }): Result => ({
      result: verdict === "READY" ? "green" : "red",
      name: `${seat} ${verdict}`,
      note: current ? model : "for an earlier patch",
      findings,
    }),
  );
  const results = [...checked, ...reviews];
  const ownSubject = subject !== `${title} (#${id})` && subject;
  const size = change && [
    plain(plural(change.files.length, "file")),
    toned("green", `  +${change.added}`),
    toned("red", ` −${change.removed}  `),
    { ...dim(change.head.slice(0, 10)), code: true },
  ];
  return present<Block>(
    results.length > 0 && { kind: "results", results },
    Boolean(proof) && { kind: "text", lines: [[dim("Proof: "), plain(proof as string)]] },
    size && { kind: "text", lines: present(size, ownSubject && [plain(ownSubject)], summary && [dim(summary)]) },
    residue && { kind: "text", lines: [[toned("yellow", "Left to do, so the issue stays open: "), plain(residue)]] },
    leftOut.length > 0 && {
      kind: "text",
      lines: [[toned("yellow", "Ignored by git, so left out of the commit: "), plain(leftOut.join(", "))]],
    },
    // A supervisor of an earlier version sends none.
    refusedHosts.length > 0 && {
      kind: "text",
      lines: [[toned("yellow", "Refused by jail.hosts: "), plain(refusedHosts.join(", "))]],
    },
  );
}

export const resultMarks = { green: toned("green", "✓"), red: toned("red", "✗"), skipped: dim("–") };

const diffTones: Record<string, Tone> = { "+": "green", "-": "red", "@": "cyan" };

/** A block for each file, after a list of them if there are several. */
export function diffBlocks(diff: string): Block[] {
  const files = diff.split(/(?<=\n)(?=diff --git )/).map(fileBlock);
  const names = files.map(({ name }) => [code(name)]);
  return present<Block>(files.length > 1 && { kind: "text", heading: "Files", lines: names }, ...files);
}

function fileBlock(diff: string): Extract<Block, { kind: "code" }> {
  const [header = "", ...lines] = diff
    .replace(/\nindex .*\n--- .*\n\+\+\+ .*/, "")
    .replace(/\n$/, "")
    .split("\n");
  const name = header.replace(/^diff --git a\/(.*) b\/\1$/, "$1");
  return { kind: "code", name, lines: lines.map((line) => toned(diffTones[line.charAt(0)], line)) };
}

export const logBlocks = (logs: Output<"check-logs">): Block[] =>
  logs.map(({ name, result, text }) => ({
    kind: "code",
    name: `${name}: ${result}`,
    lines: [plain(uncoloured(text) || "It printed nothing.")],
  }));

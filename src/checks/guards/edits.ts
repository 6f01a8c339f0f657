import { LRUCache } from "lru-cache";
import type { Hold } from "../../core/evidence.ts";
import { type File, type Files, filesAt, linkMode, readBlobs, submoduleMode } from "../../git/files.ts";
import { diffTree, fields } from "../../git/git.ts";
import type { Mirror } from "../../git/mirror.ts";

/** A file on one side of a change. A link's text is its target, a submodule's is its commit, and a file too large to read has none. */
export type Version = { text: string; link: boolean; submodule?: boolean };
export type Edit = { path: string; before?: Version; after?: Version };
/** The files that a change touches, and every file of its base. */
export type Edits = { edits: Edit[]; base: Files };

const shown = { lines: 40, width: 200 };

/** Most of the checks of a change ask for its edits. */
const recent = new LRUCache<string, Edits>({ max: 8, ttl: 20_000, ttlAutopurge: true });

/** What changes between the commits of two ids. */
export async function readEdits(mirror: Mirror, from: string, to: string): Promise<Edits> {
  const edits = recent.get(`${from} ${to}`) ?? (await readAfresh(mirror, from, to));
  recent.set(`${from} ${to}`, edits);
  return edits;
}

/** Reads blobs rather than a diff, so that no attribute can hide a file's lines. */
async function readAfresh(mirror: Mirror, from: string, to: string): Promise<Edits> {
  const [paths, base, head] = await Promise.all([
    fields(mirror.git([...diffTree, "--name-only", "--no-renames", "-z", from, to])),
    filesAt(mirror, from),
    filesAt(mirror, to),
  ]);
  const versions = paths.flatMap((path) => [base.get(path) ?? [], head.get(path) ?? []].flat());
  const texts = await readBlobs(mirror, versions);
  const version = (entry?: File): Version | undefined =>
    entry?.mode === submoduleMode
      ? { text: entry.id, link: false, submodule: true }
      : entry && { text: texts.get(entry.id) ?? "", link: entry.mode === linkMode };
  const edits = paths.map((path) => ({ path, before: version(base.get(path)), after: version(head.get(path)) }));
  return { edits, base };
}

/** A hold that shows the lines which an edit removes from `old` and adds to it. */
export function holdOn({ path, before, after }: Edit, why: string, old = before?.text ?? ""): Hold {
  const now = after?.text ?? "";
  const [removed, added] = [linesOnlyIn(old, now), linesOnlyIn(now, old)];
  const side = (sign: string, lines: string[], others: string[]): string[] => {
    const most = Math.max(shown.lines / 2, shown.lines - others.length);
    const kept = lines.slice(0, most).map((line) => sign + printable(line));
    return lines.length > most ? [...kept, `… and ${lines.length - most} more`] : kept;
  };
  return { file: path, why, lines: [...side("-", removed, added), ...side("+", added, removed)] };
}

const printable = (line: string): string =>
  line
    .slice(0, shown.width)
    .trimEnd()
    .replaceAll(/[^\P{Cc}\t]/gu, "?")
    .toWellFormed();

function linesOnlyIn(text: string, other: string): string[] {
  const bare = (line: string): string => line.trim().replace(/,$/, "");
  const unmatched = new Map<string, number>();
  for (const line of other.split("\n").map(bare)) unmatched.set(line, (unmatched.get(line) ?? 0) + 1);
  return text.split("\n").filter((line) => {
    const left = unmatched.get(bare(line)) ?? 0;
    unmatched.set(bare(line), left - 1);
    return left <= 0 && bare(line) !== "";
  });
}

import { LRUCache } from "lru-cache";
import { messageOf } from "../errors.ts";
import { fields } from "./git.ts";
import type { Mirror } from "./mirror.ts";

/** A file of a commit. A submodule's size is NaN. */
export type File = { mode: string; id: string; size: number };
export type Files = ReadonlyMap<string, File>;

export const linkMode = "120000";

/** A check lists the same commits several times over, and a commit never changes. */
const recent = new LRUCache<string, Files>({ max: 32, ttl: 20_000, ttlAutopurge: true });

/** Every file of a commit, by path. */
export async function filesAt({ git }: Mirror, sha: string): Promise<Files> {
  const known = recent.get(sha);
  if (known) return known;
  const rows = await fields(git(["ls-tree", "-r", "-l", "-z", sha]));
  const files = new Map(
    rows.map((row) => {
      const tab = row.indexOf("\t");
      const [mode = "", , id = "", size] = row.slice(0, tab).split(/ +/);
      return [row.slice(tab + 1), { mode, id, size: Number(size) }];
    }),
  );
  if (/^[0-9a-f]{40}$/.test(sha)) recent.set(sha, files);
  return files;
}

const noSuchFile = /does not exist|but not in|bad file|valid object name|relative path syntax/i;

/** A file's text in a commit, or undefined if the commit has no such file. */
export const fileAt = ({ git }: Mirror, sha: string, path: string): Promise<string | undefined> =>
  git(["cat-file", "blob", `${sha}:${path}`]).catch((error: unknown) => {
    if (!noSuchFile.test(messageOf(error))) throw error;
    return undefined;
  });

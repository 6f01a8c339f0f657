import { randomUUID } from "node:crypto";
import { LRUCache } from "lru-cache";
import { messageOf } from "../errors.ts";
import { limits } from "../limits.ts";
import { fields, type Git } from "./git.ts";

type Store = { git: Git };

/** A file of a commit. A submodule's size is NaN. */
export type File = { mode: string; id: string; size: number };
export type Files = ReadonlyMap<string, File>;

export const linkMode = "120000";
export const submoduleMode = "160000";

/** A check lists the same commits several times over, and a commit never changes. */
const recent = new LRUCache<string, Files>({ max: 32, ttl: 20_000, ttlAutopurge: true });

/** Every file of a commit, by path. */
export async function filesAt({ git }: Store, sha: string): Promise<Files> {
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
  if (/^[0-9a-f]{40,}$/.test(sha)) recent.set(sha, files);
  return files;
}

const noSuchFile = /does not exist|but not in|bad file|valid object name|relative path syntax/i;

/** A file's text in a commit, or undefined if the commit has no such file. */
export const fileAt = ({ git }: Store, sha: string, path: string): Promise<string | undefined> =>
  git(["cat-file", "blob", `${sha}:${path}`]).catch((error: unknown) => {
    if (!noSuchFile.test(messageOf(error))) throw error;
    return undefined;
  });

/** The files that `head` adds or changes. */
export async function changedFiles(store: Store, base: string, head: string): Promise<Files> {
  const [before, after] = await Promise.all([filesAt(store, base), filesAt(store, head)]);
  return new Map([...after].filter(([path, { id }]) => before.get(path)?.id !== id));
}

/** The texts of some files, by blob id. Submodules and files over the size limit are left out. */
export async function readBlobs({ git }: Store, entries: File[]): Promise<Map<string, string>> {
  const ids = [...new Set(entries.filter(({ size }) => size <= limits.file).map(({ id }) => id))];
  if (ids.length === 0) return new Map();
  const mark = randomUUID();
  const output = await git(["cat-file", `--batch=${mark}`], { input: `${ids.join("\n")}\n` });
  const texts = output.split(`${mark}\n`).slice(1);
  return new Map(ids.map((id, index) => [id, texts[index]?.slice(0, -1) ?? ""]));
}

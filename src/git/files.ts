import { randomUUID } from "node:crypto";
import { LRUCache } from "lru-cache";
import { messageOf } from "../errors.ts";
import { limits } from "../limits.ts";
import { type Git } from "./git.ts";

type Store = { git: Git };

/** A file of a commit. A submodule's size is NaN. */
export type File = { mode: string; id: string; size: number };
export type Files = ReadonlyMap<string, File>;

export const linkMode = "120000";
export const submoduleMode = "160000";

// An item's steps ask about the same ids again and again, and the answers never change.
const briefly = { max: 32, ttl: 20_000, ttlAutopurge: true, updateAgeOnGet: true };
const trees = new LRUCache<string, Promise<string>>(briefly);
const lists = new LRUCache<string, Promise<Files>>(briefly);

/** Every file of a commit, by path. Commits that hold the same files share one list. */
export async function filesAt(store: Store, sha: string): Promise<Files> {
  const tree = await treeOf(store, sha);
  return remembered(lists, tree, () => listFiles(store.git, tree));
}

export const treeOf = ({ git }: Store, sha: string): Promise<string> =>
  remembered(trees, sha, () => git.revparse([`${sha}^{tree}`]));

function remembered<Value>(
  recent: LRUCache<string, Promise<Value>>,
  id: string,
  read: () => Promise<Value>,
): Promise<Value> {
  const value = recent.get(id) ?? read();
  if (/^[0-9a-f]{40,}$/.test(id)) recent.set(id, value);
  value.catch(() => recent.delete(id));
  return value;
}

async function listFiles(git: Git, tree: string): Promise<Files> {
  const listed = await git(["ls-tree", "-r", "-l", "-z", "--full-tree", tree]);
  const files = new Map<string, File>();
  for (const [, mode = "", id = "", size, path = ""] of listed.matchAll(/(\d+) \w+ (\w+) +(\S+)\t([^\0]+)/g))
    files.set(path, { mode, id, size: Number(size) });
  return files;
}

/** Remembers what a function makes of each list of files, since going through a large one is slow. */
export function oncePerList<More extends unknown[], Result>(
  work: (files: Files, ...more: More) => Result,
): (files: Files, ...more: More) => Result {
  const results = new WeakMap<Files, { key: string; result: Result }>();
  return (files, ...more) => {
    const key = JSON.stringify(more);
    const known = results.get(files);
    if (known?.key === key) return known.result;
    const result = work(files, ...more);
    results.set(files, { key, result });
    return result;
  };
}

const noSuchFile = /does not exist|but not in|bad file|valid object name|relative path syntax/i;

/** A file's text in a commit, or undefined if the commit has no such file. */
export const fileAt = ({ git }: Store, sha: string, path: string): Promise<string | undefined> =>
  git.catFile(["blob", `${sha}:${path}`]).catch((error: unknown) => {
    if (!noSuchFile.test(messageOf(error))) throw error;
    return undefined;
  });

/** The files that `head` adds or changes. */
export async function changedFiles(store: Store, base: string, head: string): Promise<Files> {
  const [before, after] = await Promise.all([filesAt(store, base), filesAt(store, head)]);
  return new Map(after.entries().filter(([path, { id }]) => before.get(path)?.id !== id));
}

/** The texts of some files, by blob id. Submodules and files over the size limit are left out. */
export async function readBlobs({ git }: Store, entries: File[]): Promise<Map<string, string>> {
  const ids = [...new Set(entries.filter(({ size }) => size <= limits.file).map(({ id }) => id))];
  if (ids.length === 0) return new Map();
  const mark = randomUUID();
  const output = await git.catFile([`--batch=${mark}`], { input: `${ids.join("\n")}\n` });
  const texts = output.split(`${mark}\n`).slice(1);
  return new Map(ids.map((id, index) => [id, texts[index]?.slice(0, -1) ?? ""]));
}

import { randomUUID } from "node:crypto";
import { appendFileSync, chmodSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join, posix } from "node:path";
import { LRUCache } from "lru-cache";
import { type Files, filesAt, linkMode, oncePerList, readBlobs } from "./files.ts";
import { type GitCall } from "./git.ts";
import { type Source } from "./source.ts";

export const isAttributesFile = (path: string): boolean => /(^|\/)\.gitattributes$/.test(path);

export const attributesFiles = oncePerList(
  (files): Files => new Map(files.entries().filter(([path]) => isAttributesFile(path))),
);

export const mergeSettings = /^merge\.(renormalize|default|.+\.(driver|recursive))$/;

const texts = new LRUCache<string, string>({ max: 64 });

/** Every filter that a commit's attributes, or the user's own, name. */
export async function filtersIn(repository: Source, sha: string): Promise<Set<string>> {
  const files = [...attributesFiles(await filesAt(repository, sha)).values()];
  const key = files.map(({ id }) => id).join();
  const committed = texts.get(key) ?? [...(await readBlobs(repository, files)).values()].join("\n");
  texts.set(key, committed);
  const { attributes, globalAttributes } = repository.own;
  const lines = [committed, attributes, globalAttributes].join("\n").split("\n");
  const words = lines.flatMap((row) => (row.trimStart().startsWith("#") ? [] : row.trim().split(/\s+/).slice(1)));
  return new Set(words.flatMap((word) => /^filter=(.+)/.exec(word)?.[1] ?? []));
}

/** The paths that the user's filters and merge drivers name in their commands. */
export function driverScripts({ config }: Source): string[] {
  const commands = config.filter(([key]) => /^(filter\..+\.(clean|smudge|process)|merge\..+\.driver)$/.test(key));
  return commands.flatMap(([, command]) => command.split(/[\s"';|&<>()]+/).filter(Boolean)).map(posix.normalize);
}

/**
 * Gives `use` a git that follows a commit's attributes. Git reads none in a bare repository, so it gets a work tree,
 * `work`, that holds only the attributes and the drivers' scripts.
 */
export async function withAttributes<Result>(
  repository: Source,
  sha: string,
  use: (git: GitCall) => Promise<Result>,
  work = join(repository.folder, `attributes-${randomUUID()}`),
): Promise<Result> {
  const { git, own } = repository;
  const scripts = driverScripts(repository);
  const files = [...(await filesAt(repository, sha))].filter(
    ([path, { mode }]) => mode !== linkMode && (isAttributesFile(path) || scripts.includes(path)),
  );
  const blobs = await readBlobs(
    repository,
    files.map(([, file]) => file),
  );
  const write = (file: string, text: string): void => {
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, text);
  };
  try {
    write(join(work, ".git/attributes"), own.globalAttributes);
    for (const [path, { id, mode }] of files) {
      if (!blobs.has(id) || path.split("/").includes("..")) continue;
      write(join(work, path), blobs.get(id) as string);
      chmodSync(join(work, path), Number.parseInt(mode, 8) & 0o777);
    }
    // In the repository's own info/attributes, these would change our diffs too.
    appendFileSync(join(work, ".gitattributes"), `\n${own.attributes}`);
    const flags = ["-c", "core.attributesFile=.git/attributes"];
    return await use((args, options) =>
      git([...flags, ...args], { ...options, cwd: work, env: { GIT_WORK_TREE: work } }),
    );
  } finally {
    rmSync(work, { recursive: true, force: true });
  }
}

/** The filter that a commit's attributes give to each of some paths, for those that have one. */
export async function filtersOf(repository: Source, sha: string, paths: string[]): Promise<Map<string, string>> {
  if (paths.length === 0 || (await filtersIn(repository, sha)).size === 0) return new Map();
  const input = paths.map((path) => `${path}\0`).join("");
  const output = await withAttributes(repository, sha, (git) =>
    git(["check-attr", "-z", "--stdin", "filter"], { input }),
  );
  const values = output.split("\0").filter((_, index) => index % 3 === 2);
  const pairs = paths.map((path, index): [string, string] => [path, values[index] as string]);
  return new Map(pairs.filter(([, value]) => !["unspecified", "unset", "set"].includes(value)));
}

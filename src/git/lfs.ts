import { createHash, randomUUID } from "node:crypto";
import { appendFileSync, existsSync, mkdirSync, renameSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { LRUCache } from "lru-cache";
import { messageOf, Outage, Refusal } from "../errors.ts";
import { filtersIn, filtersOf } from "./attributes.ts";
import { setting } from "./config.ts";
import { type Files, filesAt, readBlobs } from "./files.ts";
import { line } from "./git.ts";
import type { Source } from "./source.ts";

export type Pointer = { oid: string; size: number };

/** git-lfs finds this folder by itself in a clone that borrows the repository's objects. */
export const lfsStore = (folder: string): string => join(folder, "lfs/objects");

export const lfsObject = (folder: string, oid: string): string =>
  join(lfsStore(folder), oid.slice(0, 2), oid.slice(2, 4), oid);

export const usesLfs = async (repository: Source, sha: string): Promise<boolean> =>
  (await filtersIn(repository, sha)).has("lfs");

/** The pointers among some files, by path. */
export async function pointersIn(repository: Pick<Source, "git">, files: Files): Promise<Map<string, Pointer>> {
  const small = [...files].filter(([, { size }]) => size > 100 && size < 1024);
  const texts = await readBlobs(
    repository,
    small.map(([, file]) => file),
  );
  return new Map(
    small.flatMap(([path, { id }]) => {
      const found = /^version https:\S+\n(?:ext-.*\n)*oid sha256:([0-9a-f]{64})\nsize (\d+)\n/.exec(
        texts.get(id) ?? "",
      );
      return found ? [[path, { oid: found[1] as string, size: Number(found[2]) }]] : [];
    }),
  );
}

/** Adds an object that `read` streams to a repository's store, unless it does not match its id. */
export async function storeLfs(
  folder: string,
  oid: string,
  read: (take: (data: Buffer) => void) => Promise<unknown>,
): Promise<void> {
  const [file, hash] = [lfsObject(folder, oid), createHash("sha256")];
  const partial = `${file}.${randomUUID()}`;
  mkdirSync(dirname(file), { recursive: true });
  try {
    await read((data) => {
      hash.update(data);
      appendFileSync(partial, data);
    });
    if (hash.digest("hex") === oid && existsSync(partial)) renameSync(partial, file);
  } finally {
    rmSync(partial, { force: true });
  }
}

const complete = new LRUCache<string, true>({ max: 64 });

/**
 * Downloads the objects that a commit needs, to be smudged in the jail with no network. The server is the one that
 * the user's configuration or HEAD's `.lfsconfig` names, whatever the commit's own says.
 */
export async function fetchLfs(repository: Source, sha: string): Promise<void> {
  const { folder, git } = repository;
  if (complete.has(`${folder} ${sha}`) || !(await usesLfs(repository, sha))) return;
  try {
    await download(repository, [sha]);
    complete.set(`${folder} ${sha}`, true);
  } catch (error) {
    if (error instanceof Outage) throw error;
    await lfsVersion(repository);
    // A worker's pointer to nothing must not stop the checkout: the checks tell it to mend that.
    const accepted = await line(git(["merge-base", sha, "HEAD"], { okay: [1, 128] }));
    const [missing] = await missingFiles(repository, accepted || sha);
    if (missing) throw new Refusal(`Git LFS cannot download ${missing}. ${messageOf(error)}`);
  }
}

async function missingFiles(repository: Source, sha: string): Promise<string[]> {
  const pointers = await pointersIn(repository, await filesAt(repository, sha));
  const absent = [...pointers].filter(([, { oid }]) => !existsSync(lfsObject(repository.folder, oid)));
  const filters = await filtersOf(
    repository,
    sha,
    absent.map(([path]) => path),
  );
  return [...filters].flatMap(([path, filter]) => (filter === "lfs" ? path : []));
}

/** Uploads the objects of commits that are about to be pushed to `url`, as git-lfs's own pre-push hook would. */
export async function pushLfs(repository: Source, url: string, commits: string[]): Promise<void> {
  if (commits.length === 0 || !existsSync(lfsStore(repository.folder))) return;
  const uses = await Promise.all(commits.map((sha) => usesLfs(repository, sha)));
  const sent = commits.filter((_, index) => uses[index]);
  if (sent.length === 0) return;
  const upload = (): Promise<string> => lfs(repository, url, ["push", "origin", ...sent]);
  await upload().catch(async (error: unknown) => {
    if (url === repository.remote.fetchUrl || error instanceof Outage) throw error;
    // A fork may lack the objects of earlier commits, which no tree has needed.
    await download(repository, ["--all", ...sent]).catch(() => {});
    await upload();
  });
}

/** What has landed on a fork is not on the server that the user fetches from. */
function download(repository: Source, args: string[]): Promise<string> {
  const { url, fetchUrl } = repository.remote;
  const from = (source: string): Promise<string> => lfs(repository, source, ["fetch", "origin", ...args]);
  return url === fetchUrl ? from(url) : from(fetchUrl).catch(() => from(url));
}

export const lfsVersion = ({ git }: Pick<Source, "git">): Promise<string> =>
  line(git(["lfs", "version"])).catch(() => {
    throw new Refusal(
      "This repository uses Git LFS, but git-lfs is not installed. Install it with your package manager.",
    );
  });

function lfs({ git, folder, config, remote }: Source, url: string, args: string[]): Promise<string> {
  const ofRemote = ["lfsurl", "lfspushurl"].flatMap((key) => {
    const value = setting(config, `remote.${remote.name ?? "origin"}.${key}`);
    return value ? `remote.origin.${key}=${value}` : [];
  });
  const settings = [
    `remote.origin.url=${url}`,
    ...ofRemote,
    "lfs.storage=lfs",
    "lfs.fetchRecentAlways=false",
    // Progress keeps a long transfer from being taken for a hung one.
    "lfs.forceProgress=true",
  ];
  // Its logs of a failure list the environment, which can hold a token.
  const removeLogs = (): void => rmSync(join(folder, "lfs/logs"), { recursive: true, force: true });
  return git([...settings.flatMap((each) => ["-c", each]), "lfs", ...args]).finally(removeLogs);
}

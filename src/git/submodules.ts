import { existsSync, mkdirSync, readdirSync } from "node:fs";
import { join, resolve } from "node:path";
import { LRUCache } from "lru-cache";
import pLimit from "p-limit";
import { messageOf, Outage, Refusal } from "../errors.ts";
import { shortHash } from "../paths.ts";
import { asVariables, carriedSettings, parseConfig, readConfig, rewrite, setting } from "./config.ts";
import { type File, type Files, filesAt, submoduleMode } from "./files.ts";
import { bareGit, removeStaleLocks } from "./git.ts";
import type { Mirror } from "./mirror.ts";
import { isUrl } from "./remote.ts";
import { ownPatterns, type Source, trustedCommit } from "./source.ts";

/** A submodule of a commit. With no `cache` it is not checked out, and `failure` says if that is not by choice. */
export type Submodule = {
  name: string;
  path: string;
  sha: string;
  cache?: Source;
  failure?: string;
  nested: Submodule[];
};

type Listed = { name: string; path: string; sha: string; url: string; wanted: boolean };

const cachesOf = (mirror: Mirror): string => join(mirror.folder, "modules");

/** The bare repositories of the submodules, one for each URL that a person has accepted. */
export const submoduleCaches = (mirror: Mirror): string[] =>
  existsSync(cachesOf(mirror)) ? readdirSync(cachesOf(mirror)).map((name) => join(cachesOf(mirror), name)) : [];

/**
 * A commit's submodules, fetched and ready to be checked out with no network. A URL that only this commit names
 * is fetched only if the commit is `approved`, and is known from then on.
 */
export async function submodulesAt(mirror: Mirror, sha: string, { approved = false } = {}): Promise<Submodule[]> {
  return fetchAll(mirror, mirror, sha, approved);
}

async function fetchAll(mirror: Mirror, parent: Source, sha: string, approved: boolean): Promise<Submodule[]> {
  const listed = await listAt(parent, sha);
  if (listed.length === 0) return [];
  const head = await trustedCommit(parent);
  const accepted = approved || head === sha ? listed : head ? await listAt(parent, head) : [];
  return Promise.all(
    listed.map(async (entry): Promise<Submodule> => {
      const { name, path, url, wanted } = entry;
      const empty = { name, path, sha: entry.sha, nested: [] };
      const folder = join(cachesOf(mirror), shortHash(url));
      if (!wanted || !(existsSync(folder) || accepted.some((other) => other.url === url))) return empty;
      const isAccepted = accepted.some((other) => other.url === url && other.sha === entry.sha);
      const own = parent.remote.checkout && join(parent.remote.checkout, path);
      const checkout = own && existsSync(join(own, ".git")) ? own : null;
      let cache: Source;
      try {
        cache = await oneFetchAtATime(() => fetchOne(mirror, parent, entry, { folder, checkout, isAccepted }));
      } catch (error) {
        const failure = `the submodule ${path} cannot be fetched: ${messageOf(error)}`;
        // The user may well work without one that they have not checked out.
        if (checkout && error instanceof Outage) throw new Outage(failure);
        if (checkout && isAccepted) throw new Refusal(failure);
        return { ...empty, failure };
      }
      return { ...empty, cache, nested: await fetchAll(mirror, cache, entry.sha, isAccepted) };
    }),
  );
}

async function listAt(parent: Source, sha: string): Promise<Listed[]> {
  const files = await filesAt(parent, sha);
  const file = files.get(".gitmodules");
  if (!file) return [];
  // A file that git cannot parse lists nothing.
  const committed = await parseConfig(
    parent.git(["config", "--no-includes", "--list", "-z", "--blob", file.id], { okay: [1, 128] }),
  );
  const { fetchUrl, checkout } = parent.remote;
  return [...new Map(committed)].flatMap(([key, path]) => {
    const name = /^submodule\.(.+)\.path$/.exec(key)?.[1];
    const link = files.get(path);
    const [own, listed] = [parent.config, committed].map((config) => setting(config, `submodule.${name}.url`));
    const url = own ?? (listed && absoluteUrl(listed, fetchUrl));
    if (!name || !url || link?.mode !== submoduleMode) return [];
    const update = setting([...committed, ...parent.config], `submodule.${name}.update`);
    const wanted = update !== "none" && setting(parent.config, `submodule.${name}.active`) !== "false";
    return { name, path, sha: link.id, url: isUrl(url) ? url : resolve(checkout ?? "/", url), wanted };
  });
}

/** A URL that starts with `./` or `../` is relative to the parent's remote, as if that were a folder. */
export function absoluteUrl(url: string, parent: string): string {
  const [steps = ""] = /^(\.\.?\/)*/.exec(url) ?? [];
  if (!steps) return url;
  let base = `${parent.replace(/\/+$/, "")}/`;
  for (const _step of steps.match(/\.\./g) ?? []) base = base.replace(/[^/:]+\/$/, "");
  return base + url.slice(steps.length);
}

/** Two fetches into one cache would fight over its refs. */
const oneFetchAtATime = pLimit(1);
/** One check asks for the same commit many times, which must not wait for a dead server each time. */
const recent = new LRUCache<string, Promise<Source>>({ max: 256, ttl: 20_000 });

function fetchOne(...args: Parameters<typeof fetchNow>): Promise<Source> {
  const [, , { sha }, { folder, checkout, isAccepted }] = args;
  const key = `${folder} ${sha} ${isAccepted}`;
  const fetched = recent.get(key) ?? fetchNow(...args);
  if (!recent.has(key)) {
    recent.set(key, fetched);
    fetched.catch(() => (checkout ? recent.delete(key) : recent.set(key, fetched, { ttl: 60_000 })));
  }
  return fetched;
}

async function fetchNow(
  mirror: Mirror,
  parent: Source,
  { name, url, sha }: Listed,
  { folder, checkout, isAccepted }: { folder: string; checkout: string | null; isAccepted: boolean },
): Promise<Source> {
  mkdirSync(folder, { recursive: true });
  removeStaleLocks(folder);
  // As with git, the parent's own settings, which may hold its credentials, are not the submodule's.
  const config = await readConfig(checkout ?? "/");
  const source = rewrite(config, url, "fetch");
  const git = bareGit(folder, () => asVariables(carriedSettings(config), mirror.access()));
  await git.init(["--quiet", "--bare", `--object-format=${mirror.objectFormat}`]);
  const pin = `refs/pinned/${sha}`;
  const isFetched = async (): Promise<boolean> =>
    (await git(["for-each-ref", "--count=1", "--contains", sha], { okay: [129] })) !== "";
  // Like git, do not let a remote repository name a folder of this machine, unless the user has.
  const isUsers =
    setting(parent.config, `submodule.${name}.url`) ||
    source !== url ||
    !isUrl(parent.remote.fetchUrl.replace(/^file:/, ""));
  const env = { GIT_PROTOCOL_FROM_USER: isUsers ? "1" : "0" };
  const fetch = (...refs: string[]): Promise<unknown> =>
    git.fetch(["--quiet", "--no-write-fetch-head", "--update-shallow", "--", source, ...refs], { env });
  if (!(await isFetched())) await fetch("+refs/heads/*:refs/heads/*", "+refs/tags/*:refs/tags/*");
  if (!(await isFetched())) await fetch(`${sha}:${pin}`);
  if (isAccepted) await git(["update-ref", "--no-deref", "HEAD", sha]);
  const remote = { url: source, fetchUrl: source, name: "origin", checkout };
  return { folder, git, config, remote, own: await ownPatterns(checkout, config) };
}

/** Submodules and all theirs, each with its path from the top. */
export const flattened = (submodules: Submodule[], prefix = ""): Submodule[] =>
  submodules.flatMap((each) => [
    { ...each, path: prefix + each.path },
    ...flattened(each.nested, `${prefix}${each.path}/`),
  ]);

/** Every file that a checkout of a commit writes, those of its submodules too. */
export async function filesInTree(mirror: Mirror, sha: string): Promise<Files> {
  const files = await filesAt(mirror, sha);
  const inner: [string, File][] = [];
  for (const { path, cache, sha: pinned } of flattened(await submodulesAt(mirror, sha))) {
    for (const [name, file] of cache ? await filesAt(cache, pinned) : []) inner.push([`${path}/${name}`, file]);
  }
  return inner.length > 0 ? new Map([...files, ...inner]) : files;
}

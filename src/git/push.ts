import { Refusal } from "../errors.ts";
import { pushLfs } from "./lfs.ts";
import { shownUrl } from "./remote.ts";
import type { Repository } from "./repository.ts";

/** Moves a ref to `to`, or deletes it if that is "". With `from` it must still point there; without, it fast-forwards. */
export type Update = { ref: string; to: string; from?: string };

/** Updates refs of the remote, all or none. Every push goes through here. */
export async function send(repository: Repository, updates: Update[], url = repository.remote.url): Promise<void> {
  // It does not pretend, since its callers would record as published what is not.
  if (repository.dryRun) {
    const refs = updates.map(({ ref }) => ref).join(", ");
    throw new Refusal(`dry run: would push ${refs} to ${shownUrl(url)}. Unset tracker.dry_run to go on.`);
  }
  const commits = updates.flatMap(({ to }) => to || []);
  await pushLfs(repository, url, commits);
  const leases = updates.flatMap(({ ref, from }) => (from === undefined ? [] : `--force-with-lease=${ref}:${from}`));
  const atomic = updates.length > 1 ? ["--atomic"] : [];
  await repository.git([
    "push",
    "--quiet",
    ...atomic,
    ...leases,
    "--",
    url,
    ...updates.map(({ ref, to }) => `${to}:${ref}`),
  ]);
}

/** Repeats an update at the remote's other push URLs. One that fails does not keep it from the rest. */
export async function pushToOtherUrls(repository: Repository, update: Update): Promise<void> {
  const pushes = repository.remote.copies.map(async (url) =>
    send(repository, [await forCopy(repository, url, update)], url),
  );
  for (const result of await Promise.allSettled(pushes)) if (result.status === "rejected") throw result.reason;
}

/** A copy may have missed earlier pushes, so any commit that we published may be replaced there. */
async function forCopy(repository: Repository, url: string, update: Update): Promise<Update> {
  if (update.from === undefined) return update;
  const tip = await remoteTip(repository, update.ref, url);
  const ours = !tip || (await repository.git(["for-each-ref", `refs/published/*/${tip}`])) !== "";
  return ours ? { ...update, from: tip } : update;
}

/** Where a ref of the remote points now, or "" if it has none. */
export async function remoteTip({ git, remote }: Repository, ref: string, url = remote.url): Promise<string> {
  const rows = (await git.listRemote(["--", url, ref])).split("\n").map((row) => row.split("\t"));
  return rows.find(([, name]) => name === ref)?.[0] ?? "";
}

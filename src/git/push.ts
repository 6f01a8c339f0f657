import { messageOf, Outage } from "../errors.ts";
import { shownUrl } from "./remote.ts";
import type { Repository } from "./repository.ts";

/** Moves a ref to `to`, or deletes it if that is "". With `from` it must still point there; without, it fast-forwards. */
export type Update = { ref: string; to: string; from?: string };

/** The push succeeded at the first push URL, and failed at another. Repeating it is harmless. */
export class CopyFailed extends Outage {}

/** Updates refs of the remote, all or none, and then the branches among them at its other push URLs. */
export async function send(
  repository: Repository,
  updates: Update[],
  { url, copies }: Pick<Repository["remote"], "url" | "copies"> = repository.remote,
): Promise<void> {
  await pushTo(repository, url, updates);
  const branches = updates.filter(({ ref }) => ref.startsWith("refs/heads/"));
  const failures: string[] = [];
  for (const copy of branches.length > 0 ? copies : []) {
    try {
      for (const update of branches) await pushTo(repository, copy, [await forCopy(repository, copy, update)]);
    } catch (error) {
      failures.push(`The push to ${shownUrl(copy)} failed. ${messageOf(error)}`);
    }
  }
  if (failures.length > 0) throw new CopyFailed(failures.join("\n"));
}

/** Every push goes through here. */
async function pushTo({ git }: Repository, url: string, updates: Update[]): Promise<void> {
  const leases = updates.flatMap(({ ref, from }) => (from === undefined ? [] : `--force-with-lease=${ref}:${from}`));
  const atomic = updates.length > 1 ? ["--atomic"] : [];
  await git(["push", "--quiet", ...atomic, ...leases, "--", url, ...updates.map(({ ref, to }) => `${to}:${ref}`)]);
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
  const rows = (await git(["ls-remote", "--", url, ref])).split("\n").map((row) => row.split("\t"));
  return rows.find(([, name]) => name === ref)?.[0] ?? "";
}

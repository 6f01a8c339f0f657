import { repack } from "../../git/repack.ts";
import { compressOldRecords, removeOldRecords } from "../../records/old.ts";
import { type Space, spaceIn } from "../../records/space.ts";
import type { Host } from "../host.ts";

/** The part of `clean` that concerns records. Without a time to remove them `before`, it loses nothing. */
export async function freeSpace(host: Host, before?: number): Promise<{ removedRecords: number; space: Space[] }> {
  const { paths } = host;
  const removedRecords = before === undefined ? 0 : await removeOldRecords(paths, () => host.state, before);
  await compressOldRecords(paths, () => host.state);
  if (host.state.branches && Object.keys(host.state.effects).length === 0) await repack(paths.mirror);
  return { removedRecords, space: await spaceIn(paths) };
}

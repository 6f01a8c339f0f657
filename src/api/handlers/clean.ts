import { existsSync } from "node:fs";
import type { Item } from "../../core/item.ts";
import { repack } from "../../git/repack.ts";
import { treeFolders } from "../../jail/tree-folders.ts";
import { compressOldRecords, removeOldRecords } from "../../records/old.ts";
import { spaceIn } from "../../records/space.ts";
import type { Output, Parsed } from "../commands.ts";
import { type Host, supervisorOf } from "../host.ts";
import { startOf } from "../outputs/report.ts";

/** Without `olderThan`, it loses nothing. */
export async function clean(host: Host, { olderThan }: Parsed<"clean">): Promise<Output<"clean">> {
  const { paths } = host;
  const oldest = olderThan === undefined ? undefined : startOf(olderThan, Date.now(), "older-than");
  const trees = await removeTrees(host);
  const removedRecords = oldest === undefined ? 0 : await removeOldRecords(paths, () => host.state, oldest);
  await compressOldRecords(paths, () => host.state);
  if (host.state.branches && Object.keys(host.state.effects).length === 0) await repack(paths.mirror);
  return { ...trees, removedRecords, space: await spaceIn(paths) };
}

async function removeTrees(host: Host): Promise<Pick<Output<"clean">, "removed" | "kept">> {
  const folderOf = ({ treeName }: Item): string => treeFolders(host, treeName).work;
  const withTrees = (): Item[] => Object.values(host.state.items).filter((item) => existsSync(folderOf(item)));
  const before = withTrees();
  host.append([{ type: "clean.asked" }]);
  await supervisorOf(host).until(({ items }) =>
    Object.values(items).every(
      ({ status, stepRun }) => status !== "closed" || stepRun.results.clean || stepRun.failure,
    ),
  );
  const why = ({ status, stepRun }: Item): string =>
    stepRun.results.clean?.kept ??
    (status === "closed" ? String(stepRun.failure?.error) : `it is ${status}, not closed`);
  return {
    removed: before.filter((item) => !existsSync(folderOf(item))).map(({ id }) => id),
    kept: withTrees().map((item) => ({ item: item.id, tree: folderOf(item), why: why(item) })),
  };
}

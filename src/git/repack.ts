import { readdirSync } from "node:fs";
import { join } from "node:path";
import { limitFunction } from "p-limit";
import { bareGit } from "./git.ts";

const mostPacks = 50;
const mostLoose = 1000;
const mostRefFiles = 200;

/** Every commit that is handed in makes a pack, and git slows down as they add up. */
export async function needsRepack(mirror: string): Promise<boolean> {
  const counts = await bareGit(mirror)(["count-objects", "-v"]);
  const count = (name: string): number => Number(new RegExp(`^${name}: (\\d+)`, "m").exec(counts)?.[1]);
  return count("packs") > mostPacks || count("count") > mostLoose;
}

/**
 * Joins the small packs and the loose objects. Trees borrow objects that no ref of the mirror reaches, so nothing may
 * be dropped, and a geometric repack takes every object, reachable or not.
 */
export const repack = limitFunction(
  (mirror: string, signal?: AbortSignal): Promise<string> =>
    bareGit(mirror)(["repack", "--geometric=2", "-d", "-n", "--no-write-bitmap-index", "--quiet"], { signal }),
  { concurrency: 1 },
);

/** Each tag and each landed commit has a ref, and every fetch reads them all. Packed, they are one file. */
export async function packRefsIfMany(mirror: string): Promise<void> {
  const entries = readdirSync(join(mirror, "refs"), { recursive: true, withFileTypes: true });
  if (entries.filter((entry) => entry.isFile()).length > mostRefFiles) await bareGit(mirror)(["pack-refs", "--all"]);
}

import { capped, limits } from "../limits.ts";
import { diffOf } from "./changes.ts";
import { bareGit } from "./git.ts";

/** What every file may show, however many there are. */
const least = 100;

/** A change in the mirror, as a person is shown it. */
export const shownDiff = async (mirror: string, base: string, head: string): Promise<string> =>
  cappedByFile(await diffOf({ git: bareGit(mirror) }, base, head), limits.shown);

/** A diff cut to about a length. The largest files give way, so that no file is hidden and small ones stay whole. */
export function cappedByFile(diff: string, most: number): string {
  if (diff.length <= most) return diff;
  const files = diff.split(/(?<=\n)(?=diff --git )/);
  const share = Math.max(
    shareOf(
      files.map(({ length }) => length),
      most,
    ),
    least,
  );
  return files
    .map((file) => {
      const afterName = file.indexOf("\n") + 1;
      return file.slice(0, afterName) + capped(file.slice(afterName), share);
    })
    .join("");
}

/** The most that each may take, so that all together fit. */
function shareOf(sizes: number[], room: number): number {
  let left = room;
  for (const [index, size] of sizes.toSorted((a, b) => a - b).entries()) {
    const share = Math.floor(left / (sizes.length - index));
    if (size > share) return share;
    left -= size;
  }
  return room;
}

import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Mistake } from "../../errors.ts";
import { fileLink } from "../../forge/kinds.ts";
import { commit } from "../../git/commits.ts";
import { fetchRefs, line } from "../../git/git.ts";
import { remoteTip, send } from "../../git/push.ts";
import { openRepository, type Repository } from "../../git/repository.ts";
import { type Paths, shortHash } from "../../paths.ts";
import type { Profile } from "../../profile/schema.ts";
import { attachmentsFolder, imageFormat } from "../../tracker/attachments.ts";

const branch = "pipeline-screenshots";
const mostRaces = 3;

/** It is named for its content, so keeping it twice keeps one. */
export type Screenshot = { name: string; bytes: Buffer };

export function parseScreenshot(base64: string): Screenshot {
  const bytes = Buffer.from(base64, "base64");
  const format = imageFormat(bytes);
  if (!format) throw new Mistake("The screenshot is not a PNG, JPEG, GIF or WebP image.");
  return { name: `${shortHash(bytes.toString("base64"))}.${format}`, bytes };
}

/**
 * Keeps a screenshot where the issue can show it, and in the mirror, whose objects are all that a worker's jail shares.
 * Gives the Markdown that leads to both.
 */
export async function keepScreenshot(paths: Paths, profile: Profile, { name, bytes }: Screenshot): Promise<string> {
  const local = profile.tracker.kind === "local";
  const folder = join(attachmentsFolder(paths, profile), "screenshots");
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  writeFileSync(join(folder, name), bytes);
  const mirror = await openRepository(paths.mirror, profile);
  const blob = await line(mirror.git(["hash-object", "-w", "--no-filters", "--", join(folder, name)]));
  if (!local) await publish(mirror, name, blob);
  const link = local ? `screenshots/${name}` : fileLink(profile, branch, name);
  return `![Screenshot](${link})\n\nTo see it in a worker's tree, run \`git cat-file blob ${blob} > .git/${name}\`, and read that file.`;
}

/** Not every forge's API takes attachments, so they gather on a branch that shares no history with the code. */
async function publish(mirror: Repository, name: string, blob: string): Promise<void> {
  const { git, remote } = mirror;
  const ref = `refs/heads/${branch}`;
  for (let tries = 1; ; tries++) {
    const tip = await remoteTip(mirror, ref);
    if (tip) await fetchRefs(git, remote.url, [ref]);
    const rows = tip ? await git(["ls-tree", "-z", tip]) : "";
    if (rows.includes(`\t${name}\0`)) return;
    const tree = await line(git(["mktree", "-z"], { input: `${rows}100644 blob ${blob}\t${name}\0` }));
    const sha = await commit(mirror, tree, tip ? [tip] : [], `Add ${name}\n`);
    try {
      return await send(mirror, [{ ref, to: sha }]);
    } catch (error) {
      if (tries === mostRaces || (await remoteTip(mirror, ref)) === tip) throw error;
    }
  }
}

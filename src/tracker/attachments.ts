import { existsSync, readFileSync, realpathSync, statSync } from "node:fs";
import { basename, join, sep } from "node:path";
import { unescape } from "node:querystring";
import { Refusal } from "../errors.ts";
import { limits } from "../limits.ts";
import type { Paths } from "../paths.ts";
import { pathIn } from "../profile/load.ts";
import type { Profile } from "../profile/schema.ts";

/** The formats that a model can look at, by their first bytes. None of them can hold a script. */
const signatures = { png: /^\x89PNG\r\n\x1a\n/, jpg: /^\xff\xd8\xff/, gif: /^GIF8[79]a/, webp: /^RIFF.{4}WEBP/s };

export const imageFormat = (bytes: Buffer): string | undefined =>
  Object.entries(signatures).find(([, start]) => start.test(bytes.toString("latin1", 0, 12)))?.[0];

/** The folder that holds `screenshots/`: that of the local issues or, with a forge, the state folder. */
export const attachmentsFolder = (paths: Paths, profile: Profile): string =>
  profile.tracker.kind === "local" ? pathIn(profile, profile.tracker.dir) : paths.state;

/** The image that an issue's link names, as a data URL. It is read from the disk, and never fetched. */
export function readAttachment(paths: Paths, profile: Profile, link: string): string {
  const folder = attachmentsFolder(paths, profile);
  const path = unescape(link.replace(/[?#].*/s, ""));
  const file = join(folder, profile.tracker.kind === "local" ? path : join("screenshots", basename(path)));
  if (!existsSync(file) || !realpathSync(file).startsWith(realpathSync(folder) + sep) || !statSync(file).isFile())
    throw new Refusal(`${link} is not kept with the issues.`);
  if (statSync(file).size > limits.screenshot)
    throw new Refusal(`${link} is larger than the limit of ${limits.screenshot} bytes.`);
  const bytes = readFileSync(file);
  const format = imageFormat(bytes);
  if (!format) throw new Refusal(`${link} is not a PNG, JPEG, GIF or WebP image.`);
  return `data:image/${format.replace("jpg", "jpeg")};base64,${bytes.toString("base64")}`;
}

import { createHmac, randomBytes, timingSafeEqual } from "node:crypto";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { Entry } from "../../core/entry.ts";
import type { State } from "../../core/state.ts";
import { writeWhole } from "../../files.ts";
import type { Paths } from "../../paths.ts";
import { commitOf } from "./state.ts";

// A button posts `<entry> <option> <token>` to the topic. The token signs the entry, its commit and the option, and
// an answer closes the entry for good. So it works once, and a second tap finds nothing to answer.

export const tapFor = (paths: Paths, entry: Entry, commit: string | null, option: number): string =>
  `${entry.id} ${option} ${tokenFor(paths, entry, commit, option)}`;

/** What a message of the topic asks for, if it is a tap that is still good. */
export function readTap(paths: Paths, state: State, message: string): { entry: Entry; option: number } | undefined {
  const [, id = "", digit, token = ""] = /^(q\d+) ([1-3]) ([\w-]{43})$/.exec(message.trim()) ?? [];
  const [entry, option] = [state.queue[id], Number(digit)];
  if (!entry) return undefined;
  const wanted = tokenFor(paths, entry, commitOf(state, entry), option);
  return timingSafeEqual(Buffer.from(token), Buffer.from(wanted)) ? { entry, option } : undefined;
}

const tokenFor = (paths: Paths, { id, at, choices }: Entry, commit: string | null, option: number): string =>
  createHmac("sha256", signingKey(paths))
    .update(JSON.stringify([id, at, commit, option, choices[option - 1]]))
    .digest("base64url");

function signingKey(paths: Paths): Buffer {
  const file = join(paths.state, "ntfy.key");
  if (!existsSync(file) || readFileSync(file).length === 0) writeWhole(file, randomBytes(32).toString("hex"));
  return readFileSync(file);
}

import { createReadStream, createWriteStream, readFileSync } from "node:fs";
import { rename, rm, stat, utimes } from "node:fs/promises";
import { pipeline } from "node:stream/promises";
import { createGzip, gunzipSync } from "node:zlib";
import { hasCode } from "../errors.ts";

/** The text of a conversation or a log, whether or not it has been compressed. Undefined if it has been removed. */
export function readRecord(file: string): string | undefined {
  // The plain file goes only once the compressed one is whole, so in this order one of them is found.
  const plain = readIfThere(file);
  if (plain) return plain.toString();
  const compressed = readIfThere(`${file}.gz`);
  return compressed && gunzipSync(compressed).toString();
}

/** Replaces a file with `<file>.gz`, which keeps its time. */
export async function compressRecord(file: string): Promise<void> {
  const { atime, mtime } = await stat(file);
  const draft = `${file}.gz.tmp`;
  await pipeline(createReadStream(file), createGzip(), createWriteStream(draft, { mode: 0o600, flush: true }));
  await utimes(draft, atime, mtime);
  await rename(draft, `${file}.gz`);
  await rm(file);
}

function readIfThere(file: string): Buffer | undefined {
  try {
    return readFileSync(file);
  } catch (error) {
    if (hasCode(error, "ENOENT")) return undefined;
    throw error;
  }
}

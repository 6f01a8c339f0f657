import { existsSync, mkdirSync, readFileSync, realpathSync, renameSync, statSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { hasCode, Refusal } from "./errors.ts";

/** A file that a person wrote, without its byte-order mark or carriage returns. */
export function readText(file: string, mostBytes = Infinity): string {
  if (statSync(file).size > mostBytes) throw new Refusal(`${file} is larger than the limit of ${mostBytes} bytes`);
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(readFileSync(file)).replaceAll(/\r\n?/g, "\n");
  } catch (error) {
    if (hasCode(error, "ERR_ENCODING_INVALID_ENCODED_DATA"))
      throw new Refusal(`${file} is not UTF-8; save it as UTF-8`);
    throw error;
  }
}

/** One of our own JSON files, if it is there. */
export function readJson<Value>(file: string): Value | undefined {
  try {
    return JSON.parse(readFileSync(file, "utf8")) as Value;
  } catch (error) {
    if (hasCode(error, "ENOENT")) return undefined;
    throw error;
  }
}

/** Writes a private file so that a reader sees the old content or the new, never a part. */
export function writeWhole(file: string, content: string): void {
  mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
  const draft = `${file}.${process.pid}.tmp`;
  writeFileSync(draft, content, { mode: 0o600 });
  renameSync(draft, file);
}

/** Writes a file of the user's in the same way, through its links and with its mode. */
export function replaceText(file: string, text: string): void {
  const real = existsSync(file) ? realpathSync(file) : file;
  mkdirSync(dirname(real), { recursive: true });
  writeFileSync(`${real}.tmp`, text, { mode: statSync(real, { throwIfNoEntry: false })?.mode });
  renameSync(`${real}.tmp`, real);
}

/** Tells a folder from an earlier one of the same name. It is "none" if there is no such folder. */
export function identityOf(folder: string): string {
  try {
    const { ino, birthtimeMs } = statSync(folder);
    return `${ino} ${birthtimeMs}`;
  } catch {
    return "none";
  }
}

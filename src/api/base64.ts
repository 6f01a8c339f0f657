import { readFileSync, statSync } from "node:fs";
import { Mistake } from "../errors.ts";

/** A file as a command takes it. */
export function readBase64(file: string, mostBytes: number): string {
  const found = statSync(file, { throwIfNoEntry: false });
  if (!found?.isFile()) throw new Mistake(`There is no file at ${file}.`);
  if (found.size > mostBytes) throw new Mistake(`${file} is larger than the limit of ${mostBytes} bytes.`);
  return readFileSync(file, "base64");
}

// test/fixtures has a folder for each released version: what it stored, and what it made of that.
import { existsSync, globSync, readFileSync, writeFileSync } from "node:fs";
import { expect } from "vitest";
import { packageFile } from "../../src/paths.ts";

export const fixture = (name: string): string => packageFile("test/fixtures", name);
export const matching = (glob: string): string[] => globSync(glob, { cwd: fixture("") }).sort();

/** The name with another ending in place of its extension. */
export const beside = (name: string, ending: string): string => name.replace(/(\.\w+)?$/, ending);

export const readRecord = (name: string) => JSON.parse(readFileSync(fixture(name), "utf8"));

/** A later version may add fields. `RECORD=1` writes a record that is missing, and never overwrites one. */
export function expectAsRecorded(name: string, found: object, ending = ".json"): void {
  const record = beside(name, ending);
  if (process.env.RECORD && !existsSync(fixture(record))) writeFileSync(fixture(record), `${JSON.stringify(found)}\n`);
  expect(found).toMatchObject(readRecord(record));
}

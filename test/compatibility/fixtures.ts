// test/fixtures has a folder for each released version: what it stored, and what it made of that.
import { existsSync, globSync, readFileSync, writeFileSync } from "node:fs";
import { expect } from "vitest";
import { packageFile } from "../../src/paths.ts";

export const fixture = (name: string): string => packageFile("test/fixtures", name);
export const matching = (glob: string): string[] => globSync(glob, { cwd: fixture("") }).sort();

/** The name with another ending in place of its extension. */
export const beside = (name: string, ending: string): string => name.replace(/(\.\w+)?$/, ending);

export const readRecord = (name: string) => JSON.parse(readFileSync(fixture(name), "utf8"));

/** Gives what a record holds. With `RECORD=1`, one that is missing is first written from `found`. None is overwritten. */
export function recorded<Found>(name: string, found: Found): Found {
  if (process.env.RECORD && !existsSync(fixture(name))) writeFileSync(fixture(name), `${JSON.stringify(found)}\n`);
  return readRecord(name);
}

/** A later version may add fields. */
export function expectAsRecorded(name: string, found: object, ending = ".json"): void {
  expect(found).toMatchObject(recorded(beside(name, ending), found));
}

import { posix } from "node:path";
import type { Profile } from "../profile/schema.ts";
import { matcher } from "./matcher.ts";

const usual = [
  "**/{test,tests,spec,__tests__}/**",
  "**/*{.,_,-}{test,spec}.{js,jsx,mjs,cjs,ts,tsx,mts,cts}",
  "**/test.{js,mjs,cjs,ts,py,sh}",
  "**/test_*.{py,sh}",
  "**/*_test.{py,go,rs,sh,rb,c,cc,cpp}",
  "**/{*.Test,*.Tests,src/*Test}/**",
  "**/tests.{py,rs}",
  "**/testdata/**",
];

export const isUsualTest = matcher(usual);

export const isDoc = matcher([
  "**/*.{md,mdx,rst,adoc,png,jpg,svg,gif}",
  "{doc,docs}/**",
  "**/{README,LICENSE,CHANGELOG,NOTICE,AUTHORS}{,.txt}",
]);

/** Whether a path is a test or belongs to one: by `checks.test_files`, or else by each language's convention. */
export function isTestFile({ checks }: Pick<Profile, "checks">): (path: string) => boolean {
  const matches = matcher(checks.test_files.length > 0 ? checks.test_files : usual);
  return (path) => matches(path);
}

/** What a source file and its test are both named after: `sum` for `src/sum.js`, `sum.test.js` and `test_sum.py`. */
export const stemOf = (path: string): string =>
  posix
    .parse(path)
    .name.replace(/^test[-_]|[._-]?(test|spec)s?$/i, "")
    .replace(/^_+/, "")
    .toLowerCase();

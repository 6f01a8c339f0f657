import { existsSync, globSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { limits } from "../../src/limits.ts";
import { packageFile } from "../../src/paths.ts";

const read = (file: string): string => readFileSync(packageFile(file), "utf8");
const find = (...globs: string[]): string[] => globSync(globs, { cwd: packageFile() });
const manual = find("docs/**/*.md");
const pages = [...find("*.md"), ...manual];
const found = (text: string, pattern: RegExp): string[] => [...text.matchAll(pattern)].map((match) => match[1] ?? "");
/** A heading or a link in a code block is only an example. */
const withoutCodeBlocks = (page: string): string => read(page).replaceAll(/^```[^]*?^```/gm, "");
const anchorOf = (heading: string): string =>
  heading
    .toLowerCase()
    .replaceAll(/[^\w -]/g, "")
    .replaceAll(" ", "-");

function resolves(page: string, link: string): boolean {
  const [path, anchor] = link.split("#");
  const file = path ? join(dirname(page), path) : page;
  if (!existsSync(packageFile(file))) return false;
  if (!anchor) return true;
  const headings = found(withoutCodeBlocks(file), /^#+ (.+)/gm);
  return headings.filter((heading) => anchorOf(heading) === anchor).length === 1;
}

test("every link leads to a file, and to exactly one of its headings", () => {
  const broken = pages.flatMap((page) =>
    found(withoutCodeBlocks(page), /\]\((?!https?:)([^)]+)\)/g)
      .filter((link) => !resolves(page, link))
      .map((link) => `${page}: ${link}`),
  );
  expect(broken).toEqual([]);
});

test("every page is in one of the four folders, and once in the README's table", () => {
  const folders = new Set(manual.map((page) => dirname(page)));
  expect(folders).toEqual(new Set(["docs/getting-started", "docs/guides", "docs/reference", "docs/internals"]));
  const listed = found(read("README.md"), /^\| \[.+?\]\((.+?)\)/gm);
  expect(listed.toSorted()).toEqual(manual.toSorted());
});

test("every promise links to a test", () => {
  const promises = read("docs/reference/promises.md").split(/^### /m).slice(1);
  expect(promises.length).toBeGreaterThan(0);
  expect(promises.filter((promise) => !/\.test\.tsx?\)/.test(promise))).toEqual([]);
});

test("each source file that CONTRIBUTING.md names exists", () => {
  const named = found(read("CONTRIBUTING.md"), /`((?:src|supervisor|test)\/[^`]*)`/g);
  expect(named.length).toBeGreaterThan(0);
  expect(named.filter((file) => !existsSync(packageFile(file)))).toEqual([]);
});

test("the table of stops quotes words that the program says", () => {
  const source = find("{src,supervisor}/**/*.ts").map(read).join("");
  const quoted = found(read("docs/guides/stops.md"), /^\| (`(?!pipeline )[^|]+)\|/gm).flatMap((cell) =>
    found(cell, /`(.+?)`/g),
  );
  expect(quoted.length).toBeGreaterThan(0);
  expect(quoted.filter((words) => !source.includes(words))).toEqual([]);
});

test("the page of limits gives the program's", () => {
  const stated = found(read("docs/reference/promises.md"), /\| ([\d,]+) +\|/g).map((number) =>
    Number(number.replaceAll(",", "")),
  );
  expect(stated.toSorted((a, b) => a - b)).toEqual(Object.values(limits).toSorted((a, b) => a - b));
});

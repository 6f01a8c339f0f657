import { existsSync, globSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { limits } from "../../src/limits.ts";
import { packageFile } from "../../src/paths.ts";

const read = (file) => readFileSync(packageFile(file), "utf8");
const find = (...globs) => globSync(globs, { cwd: packageFile() });
const pages = find("*.md", "docs/**/*.md");
const found = (text, pattern) => [...text.matchAll(pattern)].map((match) => match[1]);
const anchorOf = (heading) =>
  heading
    .toLowerCase()
    .replaceAll(/[^\w -]/g, "")
    .replaceAll(" ", "-");

test("every link leads to a file, and to a heading of it", () => {
  const broken = pages.flatMap((page) =>
    found(read(page), /\]\((?!https?:)([^)]+)\)/g).filter((link) => {
      const [path, anchor] = link.split("#");
      const file = path ? join(dirname(page), path) : page;
      if (!existsSync(packageFile(file))) return true;
      return (
        anchor &&
        !found(read(file), /^#+ (.+)/gm)
          .map(anchorOf)
          .includes(anchor)
      );
    }),
  );
  expect(broken).toEqual([]);
});

test("the README lists every page, and each source file that CONTRIBUTING.md names exists", () => {
  expect(find("docs/**/*.md").filter((page) => !read("README.md").includes(`(${page})`))).toEqual([]);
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
  const stated = found(read("docs/reference/limits.md"), /\| ([\d,]+) +\|/g).map((number) =>
    Number(number.replaceAll(",", "")),
  );
  expect(stated.toSorted((a, b) => a - b)).toEqual(Object.values(limits).toSorted((a, b) => a - b));
});

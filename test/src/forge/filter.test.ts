import { expect, test } from "vitest";
import { unquoted } from "../../../src/forge/filter.ts";

test.each([
  "> STRANGE\n\nMine",
  "> STRANGE\rMine",
  "> so\u2028STRANGE\n\nMine",
  "> ```\n> STRANGE\n> ```\nMine",
  "- > STRANGE\n\n     > STRANGE\nMine",
  "<BLOCKQUOTE>\nSTRANGE\n<blockquote>a</blockquote>STRANGE</blockquote>Mine",
  "> first\nSTRANGE\nMine",
])("of %j, only the author's own words are kept", (text) => {
  expect(unquoted(text, new Set(["STRANGE"]))).toBe("Mine");
});

test("a code block keeps its lines, unless nothing closes it", () => {
  const block = "Try:\n```\n>>> tax(1)\n```";
  expect(unquoted(block)).toBe(block);
  expect(unquoted("```\nMine\n> STRANGE")).toBe("```\nMine");
});

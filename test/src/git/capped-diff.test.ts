import { expect, test } from "vitest";
import { cappedByFile } from "../../../src/git/capped-diff.ts";

const file = (name, lines) => `diff --git a/${name} b/${name}\n${"+line\n".repeat(lines)}`;

test("a long diff keeps every file's name, and its small files whole", () => {
  const shown = cappedByFile([file("a", 9000), file("small", 20), file("z", 9000)].join(""), 3000);
  expect(shown).toContain(`\n${file("small", 20)}diff --git a/z b/z\n`);
  expect(shown.match(/characters left out/g)).toHaveLength(2);
  expect(shown.length).toBeLessThan(3200);
  const many = Array.from({ length: 500 }, (_, index) => file(index, 100)).join("");
  expect(cappedByFile(many, 3000).match(/^diff --git/gm)).toHaveLength(500);
});

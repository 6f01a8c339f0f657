import { expect } from "vitest";
import { packageFile } from "../../src/paths.ts";

/** Compares what a model was sent with its file in `test/briefs`. `vitest --update` writes the file anew. */
export const expectBrief = (name, text) =>
  expect(
    `${text.replaceAll(/\b[\da-f]{40}\b/g, "<sha>").replaceAll(/\S*\/pipeline-test-\w+/g, "<scratch>")}\n`,
  ).toMatchFileSnapshot(packageFile("test/briefs", `${name}.txt`));

import { expect } from "vitest";
import { packageFile } from "../../src/paths.ts";

/** Compares what a model was sent with its file in `test/src/briefs/sent`. `vitest --update` writes the file anew. */
export function expectBrief(name, text) {
  const steady = text
    .replaceAll(/\b([\da-f]{40}|[\da-f]{10})\b/g, "<sha>")
    .replaceAll(/\S*\/pipeline-test-\w+/g, "<scratch>")
    // Other items may have landed by then, or not.
    .replace(/(?<=in the style of these\.\n\n```text\n)[^`]*/, "<subjects>\n");
  return expect(`${steady}\n`).toMatchFileSnapshot(packageFile("test/src/briefs/sent", `${name}.txt`));
}

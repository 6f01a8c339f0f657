import { availableParallelism, totalmem } from "node:os";
import * as z from "zod";
import { duration, name, positive, text, texts } from "./values.ts";

const slotsOfMachine = (): number =>
  Math.max(1, Math.floor(Math.min(availableParallelism() / 2, totalmem() / 2 ** 32, 4)));

export const checksSchema = z.strictObject({
  setup: text.optional().describe("Installs what a tree needs."),
  setup_inputs: texts.describe(
    "Globs of the files whose change makes set-up run again. Default: manifests and lock files if set-up only installs packages, else every file.",
  ),
  teardown: text.optional().describe("Frees what set-up made outside the tree."),
  test: text.describe("Runs the tests."),
  test_files: texts.describe("Globs of the test files."),
  test_only: text
    .optional()
    .describe(
      "Runs some test files, given as `{files}`. An item then runs only the tests that concern it, and the train runs the rest.",
    ),
  report: z
    .preprocess((value) => (typeof value === "string" ? [value] : value), z.array(text))
    .default([])
    .describe("Globs of the JUnit XML files that `test` writes, for a runner whose results are not read without them."),
  require_tests: z.boolean().default(false).describe("Makes a source change with no test change red."),
  refactor_labels: z
    .array(text)
    .default(["refactor", "refactoring"])
    .describe("Labels that excuse an issue from red on base."),
  protected: texts.describe("Globs of files that only a person may approve a change to, beside the built-in ones."),
  forbidden: texts.describe("Globs of files that may never be committed, beside the built-in ones."),
  unscanned: texts.describe("Globs of files that may hold made-up keys or conflict markers, such as fixtures."),
  rungs: z
    .array(
      z.strictObject({
        name: name.describe("What the check is called."),
        run: text.describe("Its command."),
        paths: texts.describe("Globs that it covers: it is skipped for a change that touches none. Default: all."),
      }),
    )
    .default([])
    .describe("Further checks, run in order after the tests."),
  timeout: duration.prefault("30m").describe("How long set-up or one check may run."),
  slots: positive
    .optional()
    .describe(
      "How many whole suites run at once, and as many items' own checks. Default: one for every two cores and 4 GB, up to 4.",
    )
    .transform((slots) => slots ?? slotsOfMachine()),
  on: z
    .enum(["local", "ci"])
    .default("local")
    .describe("Where the whole suite runs. With `ci`, the train is pushed to a branch, and the forge's CI runs it."),
});

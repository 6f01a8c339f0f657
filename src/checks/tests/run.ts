import { randomUUID } from "node:crypto";
import { realpathSync } from "node:fs";
import { isAbsolute, join, relative } from "node:path";
import { stripVTControlCharacters } from "node:util";
import * as z from "zod";
import { quote, runIn } from "../../jail/run.ts";
import { shellFor } from "../../jail/shell.ts";
import { treeFolders } from "../../jail/tree-folders.ts";
import { packageFile } from "../../paths.ts";
import type { CheckContext } from "../one-check.ts";
import { readReports, removeReports } from "./junit.ts";
import { readInJail } from "./read.ts";
import type { Results, TestRun } from "./results.ts";

/** Runs a command in the tree as it stands, and reads the result of each test. */
export async function runTests(
  context: CheckContext,
  command: string,
  { timeout = context.project.profile.checks.timeout }: { timeout?: number } = {},
): Promise<TestRun> {
  const { project, tree, signal } = context;
  if (project.profile.checks.report.length > 0) {
    await removeReports(context);
    const ran = await runIn(shellFor(project, tree, "checks"), command, { timeout, signal });
    return { ...ran, ...tidy(context, await readReports(context)) };
  }
  const hooks = packageFile("src/checks/tests/hooks");
  const shell = shellFor(project, tree, "checks", { readable: [hooks, process.execPath] });
  const folder = join(treeFolders(project, tree).home, `.results-${randomUUID()}`);
  const start = [join(hooks, "start.sh"), hooks, process.execPath, folder].map(quote).join(" ");
  const ran = await runIn(shell, `. ${start}; ${command}`, { timeout, signal });
  const [text = ""] = await readInJail(context, [join(folder, "results.jsonl")], folder);
  return { ...ran, ...tidy(context, parseRecords(text)) };
}

const recordShape = z.union([
  z.object({ runner: z.string() }),
  z.object({ broken: z.string() }),
  z.object({
    name: z.string(),
    file: z.string().nullable(),
    outcome: z.enum(["passed", "failed", "skipped"]),
    message: z.string().nullish(),
  }),
]);

function parseRecords(text: string): Results {
  const records = text.split("\n").flatMap((line) => {
    try {
      return recordShape.parse(JSON.parse(line));
    } catch {
      // A runner that is killed leaves half a line.
      return [];
    }
  });
  const runners = [...new Set(records.flatMap((each) => ("runner" in each ? each.runner : [])))];
  const tests = records.flatMap((each) => ("name" in each ? { ...each, message: each.message ?? undefined } : []));
  const broken = records.flatMap((each) => ("broken" in each ? each.broken : []));
  return { runners, broken, tests: runners.length > 0 ? tests : undefined };
}

/** Takes out colours and the tree's own path, so that a test has the same name in every tree. */
function tidy({ project, tree }: CheckContext, { runners, tests, broken }: Results): Results {
  const { work } = treeFolders(project, tree);
  const roots = [realpathSync(work), work];
  const plain = (text: string): string =>
    roots.reduce(
      (rest, root) => rest.replaceAll(`file://${root}/`, "").replaceAll(`${root}/`, "").replaceAll(root, "."),
      stripVTControlCharacters(text),
    );
  const fromRoot = (file: string): string | null => {
    const whole = isAbsolute(file) ? file : join(work, project.profile.workdir, file);
    return roots.map((root) => relative(root, whole)).find((path) => !path.startsWith("../")) ?? null;
  };
  return {
    runners,
    broken: [...new Set(broken.map(plain))],
    tests: tests?.map(({ name, file, outcome, message }) => ({
      name: plain(name).replaceAll(/(?<![\w.])\/(?:tmp|var\/folders)\/[^\s"'\])]+/g, "<temporary>"),
      file: file ? fromRoot(file) : null,
      outcome,
      ...(message ? { message: plain(message) } : {}),
    })),
  };
}

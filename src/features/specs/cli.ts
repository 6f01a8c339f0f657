import { resolve } from "node:path";
import type { Output } from "../../api/commands.ts";
import { plural } from "../../api/text.ts";
import { type Json, jsonFlag, show } from "../../cli/options.ts";
import type { Commands } from "../../cli/program.ts";
import { print, sections, table } from "../../cli/table.ts";
import { Mistake } from "../../errors.ts";
import { readText } from "../../files.ts";
import { packageFile } from "../../paths.ts";

export const cli: Commands = (program, { paths, call, callSupervised }) => {
  program
    .command("plan [spec]")
    .description("check a spec, and show its steps against the issues")
    .option("--apply", "file an issue for each step that has none")
    .option("--template", "print a spec to start from")
    .option(...jsonFlag)
    .action(async (spec: string | undefined, options: Json & { apply?: boolean; template?: boolean }) => {
      if (options.template) return print(readText(packageFile("projects/spec.md")).trimEnd());
      if (!spec) throw new Mistake("Name a spec. `pipeline plan --template` prints one to start from.");
      const input = { file: resolve(spec) };
      const plan = options.apply ? callSupervised(paths(), "file-spec", input) : call("plan", input);
      show(await plan, options, planText);
    });
};

function planText(plan: Output<"plan">): string {
  const { path, title, status, behaviours, built, problems, steps, orphaned, outcome } = plan;
  const rows = [
    ...steps.map(({ id, title: step, issue, state }) => [id, step, state, issue && `#${issue}`]),
    ...orphaned.map(({ issue, title: was }) => ["", was, "orphaned", `#${issue}`]),
  ];
  return sections(
    `${title} (${path}): ${status}, with ${built} of ${plural(behaviours, "behaviour")} built`,
    rows.length > 0 && table([["STEP", "TITLE", "STATE", "ISSUE"], ...rows]),
    problems.map((problem) => `warning: ${problem}`).join("\n"),
    outcome,
  );
}

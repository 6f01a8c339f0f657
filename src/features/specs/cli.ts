import { resolve } from "node:path";
import { type Json, jsonFlag, show } from "../../cli/options.ts";
import { print } from "../../cli/print.ts";
import type { Commands } from "../../cli/program.ts";
import { Mistake } from "../../errors.ts";
import { readText } from "../../files.ts";
import { packageFile } from "../../paths.ts";
import { printedPlan } from "./view.ts";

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
      show(await plan, options, printedPlan);
    });
};

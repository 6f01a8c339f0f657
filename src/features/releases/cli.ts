import { print } from "../../cli/print.ts";
import type { Commands } from "../../cli/program.ts";

export const cli: Commands = (program, { call }) => {
  program
    .command("release <name>")
    .description("build and scan the base's commit, then ask you before publishing it")
    .action(async (name: string) => print((await call("release", { name })).outcome));
};

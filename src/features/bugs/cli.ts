import { readBase64 } from "../../api/base64.ts";
import { harmless } from "../../api/text.ts";
import { textOf } from "../../cli/options.ts";
import { print } from "../../cli/print.ts";
import type { Commands } from "../../cli/program.ts";
import { limits } from "../../limits.ts";

type Options = { seen: string; expected: string; milestone?: string; screenshot?: string };

export const cli: Commands = (program, { call }) => {
  program
    .command("bug <title>")
    .description("file a bug, and print its id; an open issue with that title gets it as a note")
    .requiredOption("--seen <text>", "what happened; - reads standard input")
    .requiredOption("--expected <text>", "what should have happened")
    .option("--milestone <name>", "default: the one pointed at, or else the first with open work")
    .option("--screenshot <file>", "a PNG, JPEG, GIF or WebP image")
    .action(async (title: string, { seen, expected, milestone, screenshot: file }: Options) => {
      const screenshot = file === undefined ? undefined : readBase64(file, limits.screenshot);
      const { id, outcome } = await call("bug", { title, seen: await textOf(seen), expected, milestone, screenshot });
      process.stderr.write(`${harmless(outcome)}\n`);
      print(id);
    });
};

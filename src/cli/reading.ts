import { setTimeout as sleep } from "node:timers/promises";
import { Option } from "commander";
import { type Client, clientFor } from "../api/client.ts";
import type { Sentence } from "../api/shapes.ts";
import { Mistake } from "../errors.ts";
import { lastActive, recordActivity } from "../records/activity.ts";
import { projectBlocks, reportBlocks, transcriptBlocks } from "../views/records.ts";
import { printedFlow, printedItem, printedLog, printedOrder, sentenceText } from "../views/reports.ts";
import { detailBlocks } from "../views/sections/items.ts";
import { printedCostPerIssue, printedSpend } from "../views/sections/spend.ts";
import { printedStatus } from "../views/status.ts";
import { aNumber } from "./numbers.ts";
import { type Json, jsonFlag, printJson, show } from "./options.ts";
import { print } from "./print.ts";
import type { Commands } from "./program.ts";

export const readingCommands: Commands = (program, { paths, call, view }) => {
  program.commandsGroup("Read (with or without a supervisor):");

  program
    .command("status")
    .description("show items, workers, the queue and today's spend")
    .option(...jsonFlag)
    .action(async (options: Json) => {
      const status = await call("status", { fresh: true }).catch((error: unknown) => {
        // A supervisor of version 0.1.0, which may still run after an upgrade, does not know that field.
        if (error instanceof Mistake) return call("status", {});
        throw error;
      });
      show(status, options, () => printedStatus(status, view));
    });

  program
    .command("show <item>")
    .description("show one item, with its evidence and cost")
    .option(...jsonFlag)
    .action(async (item: string, options: Json) => {
      const detail = await call("show", { item });
      if (options.json) return printJson(detail);
      const known = { status: await call("status", {}), actionTypes: view.actionTypes };
      // Here the history is whole, with its dates.
      const blocks = detailBlocks({ ...detail, log: [] }, known);
      print([...printedItem(detail, blocks), ...(detail.log.length > 0 ? printedLog(detail.log) : [])]);
    });

  program
    .command("brief <item>")
    .description("print what an item's coder would be told")
    .option(...jsonFlag)
    .action(async (item: string, options: Json) => show(await call("brief", { item }), options, ({ brief }) => brief));

  program
    .command("log [item]")
    .description("show what has happened, in sentences")
    .option("-n, --last <count>", "how many to show", aNumber, 50)
    .option("-f, --follow", "keep printing; with --json, one object a line")
    .option(...jsonFlag)
    .action(async (item: string | undefined, options: Json & { last: number; follow?: boolean }) => {
      const sentences = await call("log", { item, last: options.last });
      if (!options.follow) return show(sentences, options, printedLog);
      const say = (sentence: Sentence): void => print(options.json ? JSON.stringify(sentence) : sentenceText(sentence));
      await follow(
        clientFor(paths()),
        sentences,
        (sentence) => (!item || sentence.item === item.replace("#", "")) && say(sentence),
      );
    });

  program
    .command("report")
    .description("sum up a period: what landed, what waits and why, the cost, rework, flaky tests and outages")
    .option(
      "--since <when>",
      "a duration such as 7d, a date such as 2027-01-31, or last-look (default; 24h with --json)",
    )
    .option(...jsonFlag)
    .action(async (options: Json & { since?: string }) => {
      // A script's call is not a person's activity, and its period does not start from that.
      const isByPerson = options.since === undefined && !options.json;
      const since = isByPerson ? new Date(lastActive(paths(), Date.now())).toISOString() : options.since;
      show(await call("period", { since }), options, reportBlocks);
      if (isByPerson) recordActivity(paths(), Date.now());
    });

  program
    .command("transcript <item>")
    .description("show an item's conversations, or the manager's: briefs, replies, commands and their results")
    .option(...jsonFlag)
    .action(async (item: string, options: Json) => show(await call("transcript", { item }), options, transcriptBlocks));

  program
    .command("projects")
    .description("list your projects on this machine, with their state, queue and spend; works in any folder")
    .option(...jsonFlag)
    .action(async (options: Json) => {
      const { projectsOf } = await import("../api/outputs/projects.ts");
      show(await projectsOf(), options, projectBlocks);
    });

  program
    .command("next")
    .description("show the order of the queued items, and why")
    .option(...jsonFlag)
    .action(async (options: Json) => show(await call("next", {}), options, printedOrder));

  program
    .command("steps")
    .description("draw the profile's flow, and show what each role may read, write and reach")
    .option(...jsonFlag)
    .action(async (options: Json) => show(await call("steps", {}), options, printedFlow));

  program
    .command("spend")
    .description("show cost and tokens by day, item, worker, role and model")
    .addOption(
      new Option("--by <what>", "show the cost per landed issue of each model or step").choices(["model", "step"]),
    )
    .option(...jsonFlag)
    .action(async ({ by, ...options }: Json & { by?: "model" | "step" }) =>
      show(await call("spend", {}), options, (spend) => (by ? printedCostPerIssue(spend, by) : printedSpend(spend))),
    );
};

/** Says each sentence once, for ever, across restarts of the supervisor. */
async function follow(client: Client, first: Sentence[], say: (sentence: Sentence) => unknown): Promise<never> {
  let seq = 0;
  const sayNew = (sentences: Sentence[]): void => {
    for (const sentence of sentences) if (sentence.seq > seq) say(sentence);
    seq = Math.max(seq, sentences.at(-1)?.seq ?? 0);
  };
  for (sayNew(first); ; await sleep(500))
    await new Promise((lost) => client.watch((_status, sentences) => sayNew(sentences), lost));
}

import { promotionBlocks } from "../views/by-hand.ts";
import { type Json, jsonFlag, show, textOf } from "./options.ts";
import { print } from "./print.ts";
import type { Commands } from "./program.ts";

export const byHandCommands: Commands = (program, { paths, callSupervised }) => {
  program.commandsGroup("Work by hand:");

  program
    .command("checkout <item>")
    .description("make a folder with an item's change, set up and ready to run, and print its path last")
    .action(async (item: string) => {
      const { outcome, path } = await callSupervised(paths(), "checkout", { item });
      print(`${outcome}\n${path}`);
    });

  program
    .command("amend <item>")
    .description("take your edits in that folder; the checks run again, and a review that has passed stands")
    .action(async (item: string) => print((await callSupervised(paths(), "amend", { item })).outcome));

  program
    .command("reword <item> <message>")
    .description("give a waiting item's commit a new message, with no new review; - reads standard input")
    .action(async (item: string, message: string) =>
      print((await callSupervised(paths(), "reword", { item, message: await textOf(message) })).outcome),
    );

  program
    .command("revert <item>")
    .description("queue a revert of what an item landed; its issue is then open, but not queued")
    .action(async (item: string) => print((await callSupervised(paths(), "revert", { item })).outcome));

  program
    .command("promote")
    .description("show what the base has over the default branch, with cost and proof")
    .option("--apply", "push it to the default branch, or open a pull request if that is protected")
    .option(...jsonFlag)
    .action(async ({ apply, json }: Json & { apply?: boolean }) =>
      show(await callSupervised(paths(), "promote", { apply }), { json }, (promotion) => {
        if (apply) return promotion.outcome;
        const canGo = promotion.commits.length > 0 && !promotion.obstacle;
        const next = "This was a dry run. `pipeline promote --apply` merges it.";
        return [...promotionBlocks(promotion), canGo && next];
      }),
    );
};

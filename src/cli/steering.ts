import type { Input, Name } from "../api/commands.ts";
import { evidence } from "../views/evidence.ts";
import { printedCleanUp, printedItem } from "../views/reports.ts";
import { aNumber } from "./numbers.ts";
import { type Json, jsonFlag, show, textOf } from "./options.ts";
import { print } from "./print.ts";
import type { Commands } from "./program.ts";

export const steeringCommands: Commands = (program, { paths, call, callSupervised }) => {
  async function act<N extends Name>(command: N, input: Input<N>): Promise<void> {
    const output = (await call(command, input)) as { outcome?: string; id?: string };
    print(output.outcome ?? output.id ?? "");
  }
  program.commandsGroup("Steer:");

  program
    .command("add <title>")
    .description("file an issue, and print its id")
    .option("--body <text>", "what it asks for; - reads standard input", "")
    .option("--label <name>", "give it a label, such as bug; may be repeated", (name: string, earlier?: string[]) => [
      ...(earlier ?? []),
      name,
    ])
    .action(async (title: string, { body, label }: { body: string; label?: string[] }) =>
      act("add", { title, body: await textOf(body), labels: label }),
    );

  program
    .command("tell <worker> <text>")
    .description("send a worker a message, and wait for proof that it has it; - reads standard input")
    .allowUnknownOption()
    .action(async (worker: string, text: string) => act("tell", { worker, text: await textOf(text) }));

  program
    .command("answer <question> <text>")
    .description("answer an entry of the queue; a number picks that option")
    .allowUnknownOption()
    .option("--words", "send the text as it is, even if it names an option")
    .action(async (question: string, text: string, { words }: { words?: boolean }) =>
      act("answer", { question, text: await textOf(text), words }),
    );

  program
    .command("pause")
    .description("start nothing new")
    .action(() => act("pause", {}));

  program
    .command("resume")
    .description("carry on after a pause")
    .option("--raise-cap <usd>", "set today's total cap", aNumber)
    .action(({ raiseCap }: { raiseCap?: number }) => act("resume", { raiseCap }));

  program
    .command("cap")
    .description("set today's total cap, and leave a pause as it is")
    .argument("<usd>", "dollars", aNumber)
    .action((usd: number) => act("cap", { usd }));

  program
    .command("point [milestone]")
    .description("put a milestone first; with none, undo all pointing and pausing")
    .option("--pause", "start nothing new in it")
    .action((milestone: string | undefined, { pause }: { pause?: boolean }) => act("point", { milestone, pause }));

  program
    .command("start <item>")
    .description("put an item first; one that is stopped, or closed with its issue still open, starts again")
    .option("--through <step>", "run it that far, then hold it")
    .action((item: string, { through }: { through?: string }) => act("start", { item, through }));

  const onOneItem = {
    stop: "stop an item, and keep its work",
    retry: "reset an item's attempts, and carry on at the step that stopped",
    approve: "approve what an item is waiting for",
  };
  for (const [name, description] of Object.entries(onOneItem)) {
    program
      .command(`${name} <item>`)
      .description(description)
      .action((item: string) => act(name as keyof typeof onOneItem, { item }));
  }

  program
    .command("send-back <item> <note>")
    .description("send an item back to its coder with a note")
    .allowUnknownOption()
    .action(async (item: string, note: string) => act("send-back", { item, note: await textOf(note) }));

  program
    .command("land <item>")
    .description("show the evidence and what would be pushed")
    .option("--apply", "land it, and return after the push")
    .option("-m, --message <text>", "reword its commit first, with no new review; - reads standard input")
    .action(async (item: string, { apply, message }: { apply?: boolean; message?: string }) => {
      let detail = await call("evidence", { item });
      if (message !== undefined) {
        print((await callSupervised(paths(), "reword", { item, message: await textOf(message) })).outcome);
        detail = await call("evidence", { item });
      }
      const { id, change } = detail;
      if (apply) return print((await callSupervised(paths(), "land", { item, head: change?.head }, id)).outcome);
      const { base } = await call("status", {});
      const next = `\`pipeline land ${id} --apply\` puts this on the current ${base}, checks it there, and pushes it.`;
      const notYet = message === undefined ? "This was a dry run." : "It has not landed.";
      print([...printedItem(detail, evidence(detail)), `${notYet} ${next}`]);
    });

  program
    .command("clean")
    .description("remove the trees of closed items, list those that are kept, and show the space in use")
    .option("--older-than <age>", "also remove archived items' conversations and logs older than this, such as 90d")
    .option(...jsonFlag)
    .action(async (options: Json & { olderThan?: string }) =>
      show(await callSupervised(paths(), "clean", { olderThan: options.olderThan }), options, printedCleanUp),
    );
};

import { Mistake, Refusal } from "../errors.ts";
import { assistants } from "../rules.ts";
import type { Caller, Name } from "./commands.ts";
import { byHandHandlers } from "./handlers/by-hand.ts";
import { itemHandlers } from "./handlers/items.ts";
import { orderHandlers } from "./handlers/order.ts";
import { queueHandlers } from "./handlers/queue.ts";
import { readHandlers } from "./handlers/reads.ts";
import { recordHandlers } from "./handlers/records.ts";
import { runHandlers } from "./handlers/run.ts";
import { toolHandlers } from "./handlers/tools.ts";
import { type Handlers, type Host, supervisorOf } from "./host.ts";
import { commands, featureCommands } from "./table.ts";

const handlers: Handlers<Name> = Object.assign(
  {
    ...readHandlers,
    ...recordHandlers,
    ...byHandHandlers,
    ...itemHandlers,
    ...orderHandlers,
    ...queueHandlers,
    ...runHandlers,
    ...toolHandlers,
  },
  ...featureCommands.map((feature) => feature.handlers),
);

/** Runs a command, after checking who calls it and with what. Every call comes through here. */
export async function execute(host: Host, name: Name, input: unknown, given: Caller): Promise<unknown> {
  if (!Object.hasOwn(commands, name)) throw new Mistake(`There is no command "${name}".`);
  const command = commands[name];
  // Version 0.1.0 named an assistant by its role, and scripts and agents that it started still do.
  const role = given.kind === "assistant" ? given.role : (given.kind as string);
  const caller: Caller = assistants.some((one) => one.role === role) ? { kind: "assistant", role } : given;
  if (!command.callers.includes(caller.kind)) throw new Refusal(`A ${role} may not call ${name}.`);
  // Only a supervisor runs enough commands to gain from compiled parsers.
  const jitless = !host.supervisor;
  const parsed = command.input.safeParse(input ?? {}, { jitless });
  if (!parsed.success) {
    throw new Mistake(
      parsed.error.issues.map(({ path, message }) => [name, ...path].join(" ") + `: ${message}`).join("\n"),
    );
  }
  if (command.needs === "supervisor") supervisorOf(host);
  return command.output.parse(await handlers[name](host, parsed.data as never, caller), { jitless });
}

import { setTimeout as sleep } from "node:timers/promises";
import { decideAll } from "../core/decide.ts";
import type { Event } from "../core/events.ts";
import { Refusal } from "../errors.ts";
import { withEarlier } from "../journal/archive.ts";
import { type Journal, openJournal } from "../journal/journal.ts";
import { replay, stamp } from "../journal/read.ts";
import type { Paths } from "../paths.ts";
import { secretsOf } from "../profile/keys.ts";
import { loadProfile } from "../profile/load.ts";
import { apply, featureRules, plan } from "../rules.ts";
import { intake } from "../tracker/intake.ts";
import { openTracker } from "../tracker/open.ts";
import type { Caller, Name } from "./commands.ts";
import { execute } from "./execute.ts";
import type { Host } from "./host.ts";
import { commands } from "./table.ts";

const patience = 60_000;

/** Runs a command with no supervisor. Gives nothing if another process has the lock: it may be one that is starting. */
export async function callOffline(
  paths: Paths,
  name: Name,
  input: unknown,
  caller: Caller,
  began: number,
): Promise<{ output: unknown } | undefined> {
  const profile = loadProfile(paths.profile);
  const secrets = secretsOf(profile);
  const journal = commands[name].needs === "lock" ? openJournal(paths, () => secrets) : inMemory(replay(paths.journal));
  if (!journal) {
    if (Date.now() - began > patience) throw new Refusal(`Another process holds ${paths.lock}, and does not answer.`);
    await sleep(25);
    return undefined;
  }
  try {
    const tracker = openTracker(profile);
    const host: Host = {
      paths,
      profile,
      tracker,
      features: featureRules,
      supervisor: null,
      recent: journal.recent,
      append: (events) => journal.append(events),
      get state() {
        return journal.state;
      },
      waits: new Map(),
    };
    // The network is used only to steer an item that the journal has not heard of.
    const { item } = input as { item?: string };
    const unheardOf = commands[name].needs === "lock" && item !== undefined && !journal.state.items[item];
    if (!tracker.forge || unheardOf)
      journal.append(withEarlier(host, intake(journal.state, await tracker.list(journal.state), { whole: true })));
    // Why each item would wait if a supervisor ran. The decisions on the way there are made on a copy, and dropped.
    const now = Date.now();
    const { waits } = decideAll(inMemory(journal), (state) => plan(state, profile, now));
    for (const [item, why] of waits) host.waits.set(item, why);
    return { output: await execute(host, name, input, caller) };
  } finally {
    journal.close();
  }
}

type Memory = Pick<Journal, "state" | "recent" | "append" | "close">;

/** A copy of a journal. What is appended to it stays in memory. */
function inMemory({ state, recent }: Pick<Memory, "state" | "recent">): Memory {
  const journal = {
    state,
    recent,
    close() {},
    append(events: Event[]) {
      const stamped = stamp(journal.state, events);
      journal.state = apply(journal.state, stamped);
      return stamped;
    },
  };
  return journal;
}

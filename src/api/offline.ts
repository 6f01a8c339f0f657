import { setTimeout as sleep } from "node:timers/promises";
import { apply } from "../core/apply.ts";
import type { Event } from "../core/events.ts";
import { plan } from "../core/plan.ts";
import type { State } from "../core/state.ts";
import { Refusal } from "../errors.ts";
import { openJournal } from "../journal/journal.ts";
import { replay, stamp } from "../journal/read.ts";
import type { Paths } from "../paths.ts";
import { secretsOf } from "../profile/keys.ts";
import { loadProfile } from "../profile/load.ts";
import type { Profile } from "../profile/schema.ts";
import { intake } from "../tracker/intake.ts";
import { openTracker } from "../tracker/open.ts";
import type { Caller } from "./commands.ts";
import { commands, type Name } from "./commands.ts";
import { execute } from "./execute.ts";
import type { Host } from "./host.ts";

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
  const journal = commands[name].needs === "lock" ? openJournal(paths, () => secrets) : scratchJournal(paths);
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
      journal.append(intake(journal.state, await tracker.list(journal.state), { whole: true }));
    for (const [item, why] of waitsAhead(journal.state, profile)) host.waits.set(item, why);
    return { output: await execute(host, name, input, caller) };
  } finally {
    journal.close();
  }
}

/** The journal as it stands, for a reader. What is appended stays in memory. */
function scratchJournal(paths: Paths): Pick<Host, "recent" | "append"> & { state: State; close(): void } {
  const journal = {
    ...replay(paths.journal),
    close() {},
    append(events: Event[]) {
      const stamped = stamp(journal.state, events);
      journal.state = apply(journal.state, stamped);
      return stamped;
    },
  };
  return journal;
}

/** Why each item would wait if a supervisor ran. The decisions on the way there are made on a copy, and dropped. */
function waitsAhead(from: State, profile: Profile): Map<string, string> {
  const now = Date.now();
  for (let state = from; ; ) {
    const { events, waits } = plan(state, profile, now);
    if (events.length === 0) return waits;
    state = apply(state, stamp(state, events));
  }
}

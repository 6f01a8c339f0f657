import { appendFileSync } from "node:fs";
import type { Fact } from "../../../src/core/events.ts";
import { dayOf } from "../../../src/core/usage.ts";
import { readJson } from "../../../src/files.ts";
import { entriesFrom } from "../../../src/journal/lines.ts";
import { tryLock } from "../../../src/journal/lock.ts";
import type { Charge } from "../../../src/workers/caps.ts";
import { workerFiles } from "../../../src/workers/setup.ts";
import type { Agent } from "../agent.ts";
import { claudeFiles } from "./files.ts";
import type { Prices } from "./prices.ts";
import { callsIn, type Line, shownBy } from "./transcript.ts";

type Tokens = Record<"input" | "output" | "cacheRead" | "cacheWrite" | "keptAnHour", number>;

/**
 * An entry of the worker's log. Claude Code repeats a reply on several lines and can start new transcripts, so they
 * are gathered into one log in which each thing happens once. The log is also the only record of how far that has got.
 */
export type Entry = {
  /** A transcript, and the offset to which it is now read. With no offset, a conversation has started in it. */
  transcript?: string;
  end?: number;
  uuid?: string;
  calls?: [id: string, name: string][];
  reply?: [id: string, tokens: Tokens];
  charge?: Charge;
  facts?: Fact[];
};

export const entriesOf = (folder: string): Entry[] =>
  [...entriesFrom(workerFiles(folder).log, 0)].map(({ entry }) => entry);

export const addEntries = (folder: string, entries: Entry[]): void =>
  appendFileSync(workerFiles(folder).log, entries.map((entry) => `${JSON.stringify(entry)}\n`).join(""), {
    mode: 0o600,
  });

/** Brings the log up to date with the transcripts, and says whether it could. The supervisor and the hooks both do. */
export function gather(folder: string): boolean {
  for (let tries = 0; tries < 400; tries++) {
    const release = tryLock(claudeFiles(folder).lock);
    if (release) {
      try {
        const entries = [...newEntries(folder)];
        if (entries.length > 0) addEntries(folder, entries);
        return true;
      } finally {
        release();
      }
    }
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 5);
  }
  return false;
}

function* newEntries(folder: string): Generator<Entry> {
  const known = entriesOf(folder);
  const offsets = new Map<string, number>();
  for (const { transcript, end } of known) if (transcript) offsets.set(transcript, end ?? offsets.get(transcript) ?? 0);
  const seen = new Set(known.map(({ uuid }) => uuid));
  const calls = new Map(known.flatMap((entry) => entry.calls ?? []));
  const replies = new Map(known.flatMap(({ reply }) => (reply ? [reply] : [])));
  const prices = readJson<Prices>(claudeFiles(folder).prices);

  for (const [transcript, offset] of offsets) {
    for (const { entry, end } of entriesFrom(transcript, offset)) {
      const line: Line = entry;
      const made = callsIn(line);
      for (const call of made) calls.set(...call);
      // A fork repeats the lines of its parent.
      const facts = line.uuid && seen.has(line.uuid) ? [] : shownBy(line, calls);
      const cost = costOf(line, replies, prices);
      if (cost?.reply) replies.set(...cost.reply);
      if (facts.length === 0 && !cost) continue;
      seen.add(line.uuid);
      yield { transcript, end, uuid: line.uuid, calls: made, ...cost, facts };
    }
  }
}

/** What a line adds to the cost of its reply, so that the sum for one id is its last value. */
function costOf(
  { message, timestamp = "" }: Line,
  replies: Map<string, Tokens>,
  prices: Prices | undefined,
): Pick<Entry, "reply" | "charge"> | undefined {
  const { id, usage, model } = message ?? {};
  if (!id || !usage || model === "<synthetic>") return;
  const before = replies.get(id);
  const tokens = {
    input: usage.input_tokens ?? 0,
    output: usage.output_tokens ?? 0,
    cacheRead: usage.cache_read_input_tokens ?? 0,
    cacheWrite: usage.cache_creation_input_tokens ?? 0,
    keptAnHour: usage.cache_creation?.ephemeral_1h_input_tokens ?? 0,
  };
  const more = { ...tokens };
  for (const kind of Object.keys(tokens) as (keyof Tokens)[]) {
    tokens[kind] = Math.max(tokens[kind], before?.[kind] ?? 0);
    more[kind] = tokens[kind] - (before?.[kind] ?? 0);
  }
  if (before && Object.values(more).every((count) => count === 0)) return;

  const listed = (name?: string) => prices?.listed.find((listing) => listing.id === name)?.cost;
  const price = prices?.own.cost ?? listed(model) ?? listed(prices?.own.id);
  const { keptAnHour, ...counts } = more;
  const millionths = price
    ? counts.input * price.input +
      counts.output * price.output +
      counts.cacheRead * price.cacheRead +
      (counts.cacheWrite - keptAnHour) * price.cacheWrite +
      // Anthropic charges twice the price of input for what it caches for an hour.
      keptAnHour * price.input * 2
    : 0;
  const turns = before ? 0 : 1;
  const spent = { ...counts, usd: millionths / 1e6, turns, unpriced: millionths === 0 ? turns : 0 };
  return { reply: [id, tokens], charge: { at: Date.parse(timestamp) || Date.now(), usage: spent } };
}

export const factsIn: Agent["facts"] = (entry, awaited) => {
  const { charge, facts = [] }: Entry = entry as Entry;
  const cost: Fact[] = charge ? [{ kind: "usage", day: dayOf(charge.at), usage: charge.usage }] : [];
  const isStray = (fact: Fact): boolean => fact.kind === "delivered" && !awaited((_text, id) => id === fact.message);
  return [...cost, ...facts.map((fact): Fact => (isStray(fact) ? { kind: "typed" } : fact))];
};

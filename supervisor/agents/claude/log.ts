import { appendFileSync, statSync } from "node:fs";
import { dayOf } from "../../../src/core/usage.ts";
import type { Fact } from "../../../src/core/worker.ts";
import { readJson } from "../../../src/files.ts";
import { entriesFrom } from "../../../src/journal/lines.ts";
import { replyIn } from "../../../src/records/conversation.ts";
import type { Charge } from "../../../src/workers/caps.ts";
import { costAt, type Tokens } from "../../../src/workers/prices.ts";
import { workerFiles } from "../../../src/workers/setup.ts";
import type { Agent } from "../agent.ts";
import { claudeFiles } from "./files.ts";
import { type LogIndex, withIndex } from "./log-index.ts";
import { type Prices, priceOfReply } from "./prices.ts";
import { callsIn, type Line, shownBy } from "./transcript.ts";

/**
 * An entry of the worker's log. Claude Code repeats a reply on several lines and can start new transcripts, so they
 * are gathered into one log in which each thing happens once. The index can always be rebuilt from these entries.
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
  /** The words of a reply. */
  said?: string;
};

/** Reads the whole log, so it is for the start of a worker or of an item only. */
export const entriesOf = (folder: string): Entry[] =>
  [...entriesFrom(workerFiles(folder).log, 0)].map(({ entry }) => entry);

/** Whether anything has been said in the conversation that started last. */
export function hasHistory(folder: string): boolean {
  const entries = entriesOf(folder);
  const started = entries.findLast(({ transcript, end }) => transcript && end === undefined);
  return entries.some(({ transcript, end }) => end !== undefined && transcript === started?.transcript);
}

/** Flushes, so that not even a power cut leaves the index ahead of the log. */
export const addEntries = (folder: string, entries: Entry[]): void =>
  appendFileSync(workerFiles(folder).log, entries.map((entry) => `${JSON.stringify(entry)}\n`).join(""), {
    mode: 0o600,
    flush: true,
  });

/**
 * Copies what is new in the transcripts to the log. The supervisor and the hooks both call it. Returns false if the
 * log stayed locked, or does not hold the tool call `awaited` yet.
 */
export function gather(folder: string, awaited?: string): boolean {
  const { log } = workerFiles(folder);
  return withIndex(folder, (index) => {
    const offsets = index.get("offsets", "") ?? { log: 0, transcripts: {} };
    // The index lacks whatever 0.1.0 logged, the start of a new conversation, and entries logged just before a crash.
    const catchUp = (): void => {
      for (const { entry, end: indexed } of entriesFrom(log, offsets.log)) {
        const { transcript, end = 0 }: Entry = entry;
        if (transcript) offsets.transcripts[transcript] = Math.max(end, offsets.transcripts[transcript] ?? 0);
        remember(index, entry);
        offsets.log = indexed;
      }
    };
    catchUp();
    // A crash can tear the last line. It is ended, so that the next entry is not lost by joining it.
    if ((statSync(log, { throwIfNoEntry: false })?.size ?? 0) > offsets.log) appendFileSync(log, "\n");
    catchUp();
    const entries = [...newEntries(folder, index, offsets.transcripts)];
    if (entries.length > 0) addEntries(folder, entries);
    catchUp();
    index.set("offsets", "", offsets);
    return !awaited || index.get("call", awaited) !== undefined;
  });
}

function remember(index: LogIndex, { uuid, calls = [], reply }: Entry): void {
  if (uuid) index.set("line", uuid, true);
  for (const call of calls) index.set("call", ...call);
  if (reply) index.set("reply", ...reply);
}

/** Reads each transcript on from its offset, and moves the offset. */
function* newEntries(folder: string, index: LogIndex, offsets: Record<string, number>): Generator<Entry> {
  const prices = readJson<Prices>(claudeFiles(folder).prices);
  for (const [transcript, offset] of Object.entries(offsets)) {
    for (const { entry, end } of entriesFrom(transcript, offset)) {
      offsets[transcript] = end;
      const line: Line = entry;
      // A fork repeats the lines of its parent.
      const isRepeat = line.uuid && index.get("line", line.uuid);
      const facts = isRepeat ? [] : shownBy(line, (id) => index.get("call", id));
      const said = isRepeat ? undefined : replyIn(line);
      const cost = costOf(line, index, prices);
      if (facts.length === 0 && !cost && !said) continue;
      const logged = { transcript, end, uuid: line.uuid, calls: callsIn(line), ...cost, facts, said };
      remember(index, logged);
      yield logged;
    }
  }
}

/** What a line adds to the cost of its reply, which Claude Code repeats with growing counts. */
function costOf(
  { message, timestamp = "" }: Line,
  index: LogIndex,
  prices: Prices | undefined,
): Pick<Entry, "reply" | "charge"> | undefined {
  const { id, usage, model } = message ?? {};
  if (!id || !usage || model === "<synthetic>") return;
  const before = index.get("reply", id);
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

  const price = prices && priceOfReply(prices, model);
  // The whole reply is priced each time, since its size decides its tier.
  const usd = costAt(price, tokens) - (before ? costAt(price, before) : 0);
  const { keptAnHour: _, ...counts } = more;
  const turns = before ? 0 : 1;
  const spent = { ...counts, usd, turns, unpriced: usd === 0 ? turns : 0 };
  return { reply: [id, tokens], charge: { at: Date.parse(timestamp) || Date.now(), usage: spent } };
}

export const factsIn: Agent["facts"] = (entry, awaited) => {
  const { charge, facts = [] } = entry as Entry;
  const cost: Fact[] = charge ? [{ kind: "usage", day: dayOf(charge.at), usage: charge.usage }] : [];
  const isUnexpected = (fact: Fact): boolean =>
    fact.kind === "delivered" && !awaited((_text, id) => id === fact.message);
  return [...cost, ...facts.map((fact): Fact => (isUnexpected(fact) ? { kind: "typed" } : fact))];
};

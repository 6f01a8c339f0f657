import { existsSync, readFileSync } from "node:fs";
import type { Event, Stamped } from "../core/events.ts";
import type { State } from "../core/state.ts";
import { messageOf, Refusal } from "../errors.ts";
import { applyInPlace, emptyState } from "../rules.ts";
import { linesFrom } from "./lines.ts";
import { narrate } from "./sentences.ts";
import { loadSnapshot, type Replay } from "./snapshot.ts";
import { upgraded } from "./upgrade.ts";
import { validate } from "./validate.ts";

const journalVersion = 1;

/** Events as the lines that would follow a state. */
export function stamp({ seq }: State, events: Event[]): Stamped[] {
  const at = new Date().toISOString();
  return events.map((event, index) => ({ v: journalVersion, seq: seq + index + 1, at, ...event }));
}

/** Replays the journal, from its snapshot if that holds. A last line with no line end was torn by a crash, and is left out. */
export function replay(file: string): Replay {
  return replayFrom(loadSnapshot(file) ?? beginning(), file, (event, { recent, state }) =>
    narrate(recent, event, state),
  );
}

export const beginning = (): Replay => ({ state: emptyState(), recent: [], end: 0 });

/** Carries a replay on to the end of the journal, and shows each event to `before` ahead of applying it. */
export function replayFrom(result: Replay, file: string, before: (event: Stamped, sofar: Replay) => void): Replay {
  for (const { line, end } of linesFrom(file, result.end)) {
    const seq = result.state.seq + 1;
    try {
      const event = parseLine(line, seq);
      before(event, result);
      applyInPlace(result.state, event);
    } catch (error) {
      if (error instanceof Refusal) throw new Refusal(`${file}:${seq}: ${error.message}`);
      throw damaged(file, seq, messageOf(error));
    }
    result.end = end;
  }
  if (result.end === 0 && !beginsAsJournal(file)) throw damaged(file, 1, "it is not a journal event");
  return result;
}

const damaged = (file: string, line: number, why: string): Refusal =>
  new Refusal(
    `${file}:${line}: the journal is damaged: ${why}\nNothing was changed. Mend that line, or restore the file from a backup.`,
  );

/** A file with no whole line is an empty project only if it could be a torn first event. */
const beginsAsJournal = (file: string): boolean =>
  !existsSync(file) || '{"v":'.startsWith(readFileSync(file).toString("utf8", 0, 5));

function parseLine(line: string, seq: number): Stamped {
  const event = upgraded(JSON.parse(line)) as Stamped;
  if (event.v > journalVersion)
    throw new Refusal(`written by a newer pipeline (format ${event.v}); upgrade to read it`);
  if (event.v !== journalVersion || Number.isNaN(Date.parse(event.at))) throw new Error("it is not a journal event");
  if (event.seq !== seq) throw new Error(`expected event ${seq}, found ${event.seq}`);
  validate(event);
  return event;
}

import { closeSync, fdatasyncSync, ftruncateSync, openSync, writeFileSync } from "node:fs";
import type { Sentence } from "../api/shapes.ts";
import type { Event, Stamped } from "../core/events.ts";
import type { State } from "../core/state.ts";
import type { Paths } from "../paths.ts";
import { redact } from "../profile/keys.ts";
import { apply } from "../rules.ts";
import { addToArchive, withEarlier } from "./archive.ts";
import { tryLock } from "./lock.ts";
import { replay, stamp } from "./read.ts";
import { narrate, remember } from "./sentences.ts";
import { saveSnapshot } from "./snapshot.ts";
import { validate } from "./validate.ts";

export type Journal = {
  readonly state: State;
  readonly recent: Sentence[];
  /** Applies events and writes them. If one is illegal or the write fails, nothing changes. */
  append(events: Event[]): Stamped[];
  /** Returns once everything appended is on disk. */
  flush(): void;
  /** Keeps more secrets out of what is appended from now on. */
  conceal(secrets: string[]): void;
  /** Saves the state, so that the next replay starts from here. */
  snapshot(): void;
  /** Writes the snapshot or the archive. Both can be made again from the journal, so a command lets a failure pass. */
  writeCopy(task: string, write: () => void): unknown;
  close(): void;
};

const snapshotEvery = 2000;

/** Opens the journal for writing, unless another process holds the state lock. */
export function openJournal(paths: Paths, secrets: () => string[]): Journal | undefined {
  const release = tryLock(paths.lock);
  if (!release) return undefined;
  try {
    return writer(paths, secrets, release);
  } catch (error) {
    release();
    throw error;
  }
}

function writer(paths: Paths, secrets: () => string[], release: () => void): Journal {
  const file = paths.journal;
  let { state, recent, end } = replay(file);
  let unsaved = state.seq % snapshotEvery;
  const fd = openSync(file, "a", 0o600);
  ftruncateSync(fd, end);
  let flushed = end;
  let concealed: string[] = [];
  const snapshot = (): void => {
    journal.writeCopy("saving a snapshot", () => saveSnapshot(file, { state, recent, end }));
    unsaved = 0;
  };
  const hideSecrets = (_key: string, value: unknown): unknown =>
    typeof value === "string" ? redact(redact(value, secrets()), concealed) : value;

  const journal: Journal = {
    recent,
    snapshot,
    writeCopy(_task, write) {
      try {
        write();
      } catch {}
    },
    conceal(more) {
      concealed = [...new Set([...concealed, ...more])];
    },
    get state() {
      return state;
    },
    append(events) {
      const lines = stamp(state, withEarlier({ paths, state }, events)).map((event) =>
        JSON.stringify(event, hideSecrets),
      );
      // What is applied is what a replay will read, not what the caller passed.
      const stamped = lines.map((line) => JSON.parse(line) as Stamped);
      for (const event of stamped) validate(event);
      const said: Sentence[] = [];
      const next = apply(state, stamped, (event, before) => narrate(said, event, before));
      const bytes = Buffer.from(lines.map((line) => `${line}\n`).join(""));
      try {
        writeFileSync(fd, bytes);
      } catch (error) {
        ftruncateSync(fd, end);
        throw error;
      }
      end += bytes.length;
      unsaved += events.length;
      for (const event of stamped) {
        if (event.type !== "archived") continue;
        journal.writeCopy("adding to the archive", () => addToArchive({ paths, state }, event, recent, next));
        // The last snapshot still holds what has just left the state.
        unsaved = snapshotEvery;
      }
      for (const sentence of said) remember(recent, sentence);
      state = next;
      return stamped;
    },
    flush() {
      if (flushed !== end) fdatasyncSync(fd);
      flushed = end;
      if (unsaved >= snapshotEvery) snapshot();
    },
    close() {
      fdatasyncSync(fd);
      closeSync(fd);
      release();
    },
  };
  return journal;
}

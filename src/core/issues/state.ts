import { standingNotice } from "../entry.ts";
import { entryFrom } from "../lookup.ts";
import { addEntry, removeEntry } from "../queue/state.ts";
import type { Reducers } from "../reducers.ts";
import type { State, WrittenBack } from "../state.ts";

export const trackerReducers: Reducers = {
  on: {
    "tracker.failed"(state, { error, passing }, at) {
      state.stale = { error, passing, since: state.stale?.since ?? at };
    },
    "tracker.recovered"(state) {
      state.stale = null;
    },
    "outside.seen"(state, { issues }) {
      state.outside = issues;
    },
  },
  onEffect: {
    "write-back": {
      done(state, { issue, label, notes, upTo }, { written }) {
        const keys = [...lastWrite(state, issue).keys, ...notes.map(({ key }) => key)];
        state.writtenBack[issue] = { label, keys, upTo, written, failing: false };
        const shown = entryFrom(state, "write-back");
        if (shown && !Object.values(state.writtenBack).some(({ failing }) => failing)) removeEntry(state, shown);
      },
      // However many writes are refused, that makes one notice.
      failed(state, { issue }, { error, passing, at }) {
        state.writtenBack[issue] = { ...lastWrite(state, issue), failing: true };
        if (passing || entryFrom(state, "write-back")) return;
        const text = `Cannot write to #${issue}, and will try again every 15 minutes. ${error}`;
        addEntry(state, standingNotice("write-back", text), at);
      },
    },
  },
};

export const lastWrite = ({ writtenBack }: State, issue: string): WrittenBack =>
  writtenBack[issue] ?? { label: null, keys: [], upTo: -1, written: false, failing: false };

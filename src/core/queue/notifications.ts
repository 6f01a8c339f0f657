import { standingNotice } from "../entry.ts";
import { entryFrom, isUnderWay } from "../lookup.ts";
import type { Reducers } from "../reducers.ts";
import { type Rule, start } from "../world.ts";
import { addEntry, removeEntry } from "./state.ts";

/** Gathers notifications only while the profile has a command for them, and sends one at a time, in order. */
export const sendNotifications: Rule = ({ state, profile }) => {
  const on = profile.notify.command !== undefined;
  if (on !== (state.notifications !== null)) return [{ type: "notify.set", on }];
  const next = state.notifications?.[0];
  return next && !isUnderWay(state, "notify") ? start({ kind: "notify", news: next }) : [];
};

export const notificationReducers: Reducers = {
  on: {
    "notify.set"(state, { on }) {
      state.notifications = on ? [] : null;
      if (!on) removeEntry(state, entryFrom(state, "notify"));
    },
  },
  onEffect: {
    notify: {
      started: (state) => void state.notifications?.shift(),
      // A failing command has one notice, until it works again.
      done(state, _effect, { error }, at) {
        const shown = entryFrom(state, "notify");
        if (error === null) removeEntry(state, shown);
        else if (!shown) addEntry(state, standingNotice("notify", `notify.command failed: ${error}`), at);
      },
    },
  },
};

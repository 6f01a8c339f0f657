import pLimit from "p-limit";
import { Refusal } from "../../errors.ts";
import type { Forge } from "../../forge/forge.ts";
import type { Profile } from "../../profile/schema.ts";
import { emptyState } from "../../rules.ts";
import type { Tracker } from "../tracker.ts";
import { list } from "./listing.ts";
import { isTrusted, readRow, toIssue } from "./rows.ts";
import { closeFinished, file, note, writeBack } from "./writes.ts";

/** Issues on a forge. Nothing is loaded or sent until the first call. */
export function forgeTracker(profile: Profile): Tracker {
  const filter = profile.tracker;
  const open = async (): Promise<Forge> => (await import("../../forge/open.ts")).openForge(profile);
  return {
    list: async (state = emptyState()) => list(await open(), filter, state),
    note: async (id, text) => note(await open(), filter, id, text),

    async add(draft) {
      const row = await file(await open(), filter, draft);
      if (isTrusted(row)) return toIssue(row);
      throw new Refusal(`#${row.number} was filed, but counts as written by ${row.author}, who is not allowed.`);
    },

    async watch(changed) {
      const lock = pLimit(1);
      // A poll is skipped while the previous one is still running.
      const timer = setInterval(() => void (lock.activeCount === 0 && lock(changed)), filter.poll);
      return async () => clearInterval(timer);
    },

    forge: {
      writeBack: async (wanted) => writeBack(await open(), filter, wanted),
      close: async (finished) => closeFinished(await open(), filter, finished),

      async read(id) {
        const forge = await open();
        const row = await readRow(forge, filter, id);
        if (!isTrusted(row)) return undefined;
        const comments = await forge.comments(row.number);
        const remarks = comments.flatMap(({ author, text, key }) => (key === undefined ? { author, text } : []));
        return { issue: await toIssue(row), remarks };
      },
    },
  };
}

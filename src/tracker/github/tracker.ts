import pLimit from "p-limit";
import { Refusal } from "../../errors.ts";
import type { Profile } from "../../profile/schema.ts";
import { emptyState } from "../../rules.ts";
import type { Remark, Tracker } from "../tracker.ts";
import { type GitHub, openGitHub } from "./api.ts";
import { list, unquoted } from "./listing.ts";
import { readRow, toIssue, trusted } from "./rows.ts";
import { isMarked } from "./text.ts";
import { closeFinished, file, note, writeBack } from "./writes.ts";

/** Issues on GitHub. Nothing is loaded or sent until the first call. */
export function githubTracker(profile: Profile): Tracker {
  const filter = profile.tracker;
  const api = (): Promise<GitHub> => openGitHub(profile);
  return {
    list: async (state = emptyState()) => list(await api(), filter, state),
    note: async (id, text) => note(await api(), filter, id, text),

    async add(draft) {
      const github = await api();
      const filed = await file(github, filter, draft);
      const row = await trusted(github, filed);
      if (!row) throw new Refusal(`#${filed.number} was filed, but under an account that is not allowed.`);
      return toIssue(github, row);
    },

    async watch(changed) {
      const lock = pLimit(1);
      // A poll is skipped while the previous one is still running.
      const timer = setInterval(() => void (lock.activeCount === 0 && lock(changed)), filter.poll);
      return async () => clearInterval(timer);
    },

    forge: {
      writeBack: async (wanted) => writeBack(await api(), filter, wanted),
      close: async (finished) => closeFinished(await api(), filter, finished),

      async read(id) {
        const github = await api();
        const found = await readRow(github, filter, id);
        const row = found && (await trusted(github, found));
        if (!row) return undefined;
        const remarks: Remark[] = [];
        for (const { body, user } of await github.comments(id)) {
          if (body && user && !isMarked(body) && (await github.isAllowed(user.login)))
            remarks.push({ author: user.login, text: unquoted(body) });
        }
        return { issue: await toIssue(github, row), remarks };
      },
    },
  };
}

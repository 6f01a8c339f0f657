import { signature } from "../../src/core/issues/write-back.ts";
import { get } from "../../src/core/lookup.ts";
import { stopItem } from "../../src/effects/table.ts";
import { shortHash } from "../../src/paths.ts";
import { fileOnce } from "../../src/tracker/filing.ts";
import type { Rows } from "../context.ts";
import { readIssues } from "../issues.ts";

export const trackerRows: Rows<"write-back" | "resolve" | "split"> = {
  "write-back": {
    // Each comment's marker is looked for first.
    recover: "run-again",
    onFailure: { kind: "tell-person", every: 900_000 },
    run: async ({ tracker }, wanted) => ({ written: (await tracker.forge?.writeBack(wanted)) ?? false }),
  },

  resolve: {
    mustFinish: true,
    // The tracker looks for the note's key before it writes.
    recover: "run-again",
    onFailure: stopItem,
    async run(context, { item, text, close, stepRun }) {
      const { tracker, state } = context;
      const signed = tracker.forge ? `${text}\n\n${signature("coder", state.items[item]?.done?.model)}` : text;
      // A revert has no issue of its own. It opens the one whose work it undid.
      const undone = state.items[item]?.reverts?.item;
      const note = { key: shortHash(`${stepRun} ${text}`), text: signed, close, reopen: undone !== undefined };
      // What was undone may have had no issue either, such as a merge.
      if (!undone || /^\d+$/.test(undone)) await tracker.note(undone ?? item, note);
      if (undone) await readIssues(context, () => false);
      return { closed: close };
    },
  },

  split: {
    mustFinish: true,
    // An open issue with a child's title is that child, whoever filed it.
    recover: "run-again",
    onFailure: stopItem,
    async run(context, { item, drafts }) {
      const { labels } = get(context.state.items, item).issue;
      const children: string[] = [];
      for (const { title, body } of drafts) {
        const after = children.length > 0 ? `\nDepends on: #${children.at(-1)}` : "";
        children.push((await fileOnce(context, { title, body: body + after, labels }, item)).id);
      }
      return { children };
    },
  },
};

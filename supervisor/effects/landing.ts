import { get } from "../../src/core/lookup.ts";
import { signature } from "../../src/core/rules/write-back.ts";
import { Refusal } from "../../src/errors.ts";
import { publish } from "../../src/git/publish.ts";
import { publishWiki } from "../../src/git/wiki.ts";
import { shortHash } from "../../src/paths.ts";
import { proveClaim, pushClaimed } from "./claims.ts";
import type { Handlers } from "./handler.ts";

export const landingHandlers: Handlers<"publish" | "push" | "wiki" | "resolve" | "write-back"> = {
  publish: {
    finishes: true,
    look: "repeat",
    run: async ({ project, state }, { item, sha }) => ({
      foreign: await publish(project.mirror, item, sha, get(state.items, item).published),
    }),
  },

  push: {
    finishes: true,
    // Pushing a commit that the base already holds changes nothing, and is reported as pushed.
    look: "repeat",
    run: async (context, { item, sha, onto }) => ({ pushed: await pushClaimed(context, [{ item, sha }], onto) }),
  },

  wiki: {
    finishes: true,
    look: "repeat",
    async run(context, { item: id }) {
      const { tree, landed } = get(context.state.items, id);
      if (!tree?.wiki || !tree.change) throw new Refusal(`#${id} has no pages to publish`);
      if (!landed) await proveClaim(context, id);
      return { sha: await publishWiki(context.project, id, tree.wiki, tree.change.head) };
    },
  },

  "write-back": {
    // Each comment's marker is looked for first.
    look: "repeat",
    run: async ({ tracker }, wanted) => ({ written: (await tracker.forge?.writeBack(wanted)) ?? false }),
  },

  resolve: {
    finishes: true,
    // The tracker looks for the note's key before it writes.
    look: "repeat",
    async run({ tracker, state }, { item, text, close, stepRun }) {
      const signed = tracker.forge ? `${text}\n\n${signature("coder", state.items[item]?.done?.model)}` : text;
      await tracker.note(item, { key: shortHash(`${stepRun} ${text}`), text: signed, close });
      return { closed: close };
    },
  },
};

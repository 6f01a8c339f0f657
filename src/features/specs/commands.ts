import * as z from "zod";
import { assists, type Command, decides, filled, reads, statement } from "../../api/commands.ts";
import { type Answers, closeAs, type FeatureCommands, type Handlers } from "../../api/host.ts";
import { limits } from "../../limits.ts";
import { planShape, specsOf } from "./status.ts";

const table = {
  plan: {
    ...reads,
    summary: "Check a spec, and show its steps against the issues",
    input: z.strictObject({ file: z.string() }),
    output: planShape,
  },
  "file-spec": {
    ...decides,
    needs: "supervisor",
    summary: "File an issue for each step of a spec that has none",
    input: z.strictObject({ file: z.string() }),
    output: planShape,
  },
  draft: {
    ...assists,
    summary: "Put a spec on a branch, for the maintainer to approve",
    input: z.strictObject({
      path: filled(limits.title).describe("A Markdown file in the folder of specs."),
      text: filled(limits.spec),
    }),
  },
  propose: {
    ...assists,
    waits: true,
    summary: "Propose the build order that you were asked for, for the maintainer to approve",
    input: z.strictObject({ path: z.string(), order: statement.describe("The Build order section, as Markdown.") }),
  },
} satisfies Record<string, Command>;

declare module "../../api/commands.ts" {
  interface CommandTable extends Readonly<typeof table> {}
}

/** It brings the Markdown parser, which other commands should not have to load. */
const loaded = () => import("./handlers.ts");

const handlers: Handlers<keyof typeof table> = {
  plan: async (...call) => (await loaded()).handlers.plan(...call),
  "file-spec": async (...call) => (await loaded()).handlers["file-spec"](...call),
  draft: async (...call) => (await loaded()).handlers.draft(...call),
  propose: async (...call) => (await loaded()).handlers.propose(...call),
};

const answers: Answers = {
  "spec-draft": async (host, entry, { action }) =>
    action === "approve" ? (await loaded()).approve(host, entry.path, entry.spec) : closeAs(host, entry),
  "spec-notice": (host, entry) => closeAs(host, entry),
  async orphan(host, entry, { action }) {
    if (action !== "approve") return closeAs(host, entry);
    await host.tracker.note(entry.issue, { key: "orphan", text: "Its step was removed from its spec.", close: true });
    const { issue } = host.state.items[entry.issue] ?? {};
    if (issue) host.append([{ type: "issue.seen", issue: { ...issue, open: false } }]);
    return closeAs(host, entry, "closed");
  },
};

export const commands: FeatureCommands = {
  table,
  handlers,
  answers,
  status: ({ state }) => ({ specs: specsOf(state) }),
};

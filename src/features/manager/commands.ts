import { existsSync, readFileSync } from "node:fs";
import { normalize } from "node:path";
import * as z from "zod";
import { assists, type Command, itemId, sized, statement } from "../../api/commands.ts";
import { sendBack, standing } from "../../api/handlers/items.ts";
import { type FeatureCommands, type Handlers } from "../../api/host.ts";
import { itemNamed } from "../../api/named.ts";
import { detailOf } from "../../api/outputs/detail.ts";
import { detail } from "../../api/shapes.ts";
import { entriesOf } from "../../core/lookup.ts";
import { Refusal } from "../../errors.ts";
import { capped, limits } from "../../limits.ts";
import { cited, rulingsOf } from "./rulings.ts";
import { isUnexplainedStop } from "./state.ts";

/** The tools that only the manager has. None of them speaks for a person. */
const table = {
  check: {
    ...assists,
    needs: "reading",
    summary: "Look into one item: its evidence, what has happened to it, and what its latest checks printed",
    input: z.strictObject({ item: itemId }),
    output: detail.extend({ printed: z.string() }),
  },
  look: {
    ...assists,
    needs: "reading",
    summary: "Read a file of the base, or list a folder of it",
    input: z.strictObject({ path: sized(limits.title).default("").describe("From the repository's root.") }),
  },
  settle: {
    ...assists,
    waits: true,
    summary: "Settle a worker's question by a ruling that the maintainer has made already",
    input: z.strictObject({
      question: z.string().describe("Its id, such as q3."),
      answer: statement,
      ruling: statement.describe("Word for word: an earlier answer of the maintainer's, or a line of a rulings file."),
    }),
  },
  recommend: {
    ...assists,
    waits: true,
    summary: "Tell the maintainer what to do about a stopped item",
    input: z.strictObject({
      item: itemId,
      action: z.enum(["steer", "resume", "stop", "nothing"]),
      reason: statement.describe("What the logs show. For steer, also what the coder should do differently."),
    }),
  },
} satisfies Record<string, Command>;

declare module "../../api/commands.ts" {
  interface CommandTable extends Readonly<typeof table> {}
}

const handlers: Handlers<keyof typeof table> = {
  check(host, { item }) {
    const shown = detailOf(host, itemNamed(host, item));
    const log = shown.checks?.rungs.findLast((check) => check.log)?.log;
    return { ...shown, printed: log && existsSync(log) ? capped(readFileSync(log, "utf8"), 20_000) : "" };
  },

  async look({ paths, state }, { path }) {
    if (!state.branches) throw new Refusal("The base has not been fetched yet. `pipeline up` does that.");
    const inside = normalize(`/${path}`).slice(1);
    const { bareGit } = await import("../../git/git.ts");
    const text = await bareGit(paths.mirror)(["show", "--no-textconv", `${state.branches.baseSha}:${inside}`]).catch(
      () => {
        throw new Refusal(`The base has no ${inside}.`);
      },
    );
    return { outcome: capped(text, limits.statement) };
  },

  settle(host, { question, answer, ruling: quote }) {
    const entry = Object.values(host.state.queue).find(
      ({ id, kind }) => id === question.toLowerCase() && kind === "question",
    );
    if (!entry) throw new Refusal(`${question} is not a worker's open question.`);
    const found = cited(rulingsOf(host.state, host.profile), quote);
    if (!found)
      throw new Refusal(
        "That is not a whole earlier answer or line of the rulings. Without one, it is for the maintainer.",
      );
    host.append([
      { type: "manager.settled", entry: entry.id, answer, ruling: `${found.source}: ${found.text.trim()}` },
    ]);
    return { outcome: "Settled." };
  },

  recommend(host, { item: id, action, reason }) {
    const item = itemNamed(host, id);
    const entry = entriesOf(host.state, item).find(({ kind }) => kind === "stop");
    if (!entry) throw new Refusal(`There is no stop to advise on: ${standing(host, item)}.`);
    host.append([{ type: "manager.advised", entry: entry.id, action, reason }]);
    const acts = host.profile.manager.acts && !item.retriedByAssistant && isUnexplainedStop(host.state, entry);
    if (acts && action === "steer") return sendBack(host, item, reason, "manager");
    if (!acts || action !== "resume") return { outcome: "The maintainer will see this, and decide." };
    host.append([{ type: "item.retried", item: id, by: "manager" }]);
    return { outcome: `#${id} carries on` };
  },
};

export const commands: FeatureCommands = { table, handlers };

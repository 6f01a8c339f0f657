import type { Client } from "../api/client.ts";
import type { Detail } from "../api/shapes.ts";
import { Mistake } from "../errors.ts";
import { promotionBlocks } from "./by-hand.ts";
import { diffBlocks, evidence, logBlocks } from "./evidence.ts";
import type { Action, Block, Dialog, Field } from "./model.ts";
import { bold, paragraph, present } from "./parts.ts";
import { projectBlocks, reportBlocks, transcriptBlocks } from "./records.ts";

// How an action is carried out. The browser runs this too.

type Call = Client["call"];

/** What a dialog shows, the input that ties its yes to that, and the text that its field starts with. */
export type Contents = { blocks: Block[]; input?: Action["input"]; draft?: string };

export async function contentsOf({ about, shows }: Dialog, call: Call): Promise<Contents> {
  const { blocks = [], ...rest } = shows ? await reports[shows.report](shows.item ?? "", call) : {};
  return { blocks: present(paragraph(about), ...blocks), ...rest };
}

const reports: Record<NonNullable<Dialog["shows"]>["report"], (item: string, call: Call) => Promise<Contents>> = {
  diff: async (item, call) => ({ blocks: diffBlocks((await call("diff", { item })).diff) }),
  "check-logs": async (item, call) => ({ blocks: logBlocks(await call("check-logs", { item })) }),
  period: async (_, call) => ({ blocks: reportBlocks(await call("period", { since: "last-look" })) }),
  transcript: async (item, call) => ({ blocks: transcriptBlocks(await call("transcript", { item })) }),
  projects: async (_, call) => ({ blocks: projectBlocks(await call("projects", {})) }),
  approval: async (item, call) => ({ blocks: await wholeChange(await call("show", { item }), call) }),
  async message(item, call) {
    const { subject, summary } = await call("show", { item });
    return { blocks: [], draft: present(subject, summary).join("\n\n") };
  },
  async promotion(_, call) {
    const promotion = await call("promote", {});
    return { blocks: promotionBlocks(promotion), input: { seen: promotion.seen } };
  },
  async landing(item, call) {
    const detail = await call("evidence", { item });
    // The yes is for the commit that was shown, and for no later one.
    return { blocks: await wholeChange(detail, call), input: { head: detail.change?.head } };
  },
};

async function wholeChange(detail: Detail, call: Call): Promise<Block[]> {
  const diff = detail.change ? (await reports.diff(detail.id, call)).blocks : [];
  return [{ kind: "text", lines: [[bold(detail.title)]] }, ...evidence(detail), ...diff];
}

/** The name under which a field's unsent text is kept. */
export const draftKey = ({ command, input }: Action, { name }: Field): string => JSON.stringify([command, input, name]);

/** The input that some typed text stands for. An image is for the front end to read. */
export function inputFrom({ name, kind, rest, mostBytes = Infinity }: Field, typed: string): Action["input"] {
  const text = typed.trim();
  if (new TextEncoder().encode(typed).length > mostBytes)
    throw new Mistake(`That is larger than the limit of ${mostBytes} bytes.`);
  if (kind === "dollars") {
    if (!/^\$?\d+(\.\d+)?$/.test(text)) throw new Mistake(`"${typed}" is not an amount, such as 40.`);
    return { [name]: Number(text.replace("$", "")) };
  }
  if (!rest) return { [name]: kind === "text" ? typed : text || undefined };
  const [first, ...others] = text.split("\n");
  return { [name]: first, [rest]: others.join("\n").trim() };
}

/** Calls an action's command, and gives the outcome in words. */
export async function perform(action: Action, more: Action["input"] | undefined, call: Call): Promise<string> {
  const output = (await call(action.command, { ...action.input, ...more } as never)) as Record<string, unknown>;
  return (action.outcome ?? "{outcome}").replaceAll(/\{(\w+)\}/g, (_, field: string) => String(output[field]));
}

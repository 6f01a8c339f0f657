import { checkMessage } from "../../checks/message.ts";
import type { Item } from "../../core/item.ts";
import { Mistake, Refusal } from "../../errors.ts";
import { commit } from "../../git/commits.ts";
import { commitMessage } from "../../git/message.ts";
import { outsideFilesOf } from "../../project.ts";
import { type Host, supervisorOf } from "../host.ts";
import { itemNamed } from "../named.ts";
import { standing } from "./items.ts";

/** Gives the commit of an item that waits for a person a new message, if the check of messages takes it. */
export async function reword(host: Host, item: Item, message: string): Promise<{ outcome: string }> {
  const { project } = supervisorOf(host).context;
  const { id, tree, done, status, stepRun } = item;
  if (!tree?.change || !done || item.landed || (status !== "asking" && status !== "stopped"))
    throw new Refusal(`Only a change that waits for you can be reworded, and ${standing(host, item)}.`);
  const [first = "", ...rest] = message
    .replaceAll("\0", "")
    .trim()
    .split(/\r\n?|\n/);
  const [subject, body] = [first.trim(), rest.join("\n").trim()];
  if (!subject) throw new Mistake("The message is empty.");

  const text = commitMessage(project, { ...item, done: { ...done, subject, summary: body, byPerson: true } });
  const head = await commit(project.mirror, `${tree.change.head}^{tree}`, [tree.base], text);
  const { failure } = (await checkMessage(project, head)) ?? {};
  if (failure) throw new Refusal(`Nothing was changed, since ${failure}`);
  const reworded = { ...tree, change: { ...tree.change, head } };
  const withCode = await outsideFilesOf(project)?.withCode(project.mirror, reworded);

  const now = itemNamed(host, id);
  if (now.stepRun.id !== stepRun.id || now.status !== status || now.tree?.change?.head !== tree.change.head)
    throw new Refusal(`#${id} has moved on meanwhile, so it was not reworded.`);
  host.append([{ type: "item.reworded", item: id, subject, body, tree: withCode ?? reworded }]);
  return { outcome: `#${id} is reworded: ${subject}` };
}

import type { Item } from "../core/item.ts";
import { subjectOf } from "../core/items/message.ts";
import type { Git } from "../git/git.ts";
import { fenced, paragraphs, prompt } from "./prompts.ts";

/** What a coder needs to word its commit: the project's recent subjects the first time, and later its own message. */
export async function commitAdvice(git: Git, item: Item, base: string, followUp: boolean): Promise<string> {
  const recent = followUp ? "" : await git(["log", "-8", "--no-merges", "--format=%<(100,trunc)%s", base]);
  return paragraphs(
    recent && prompt("notes/subjects"),
    recent && fenced(recent.replaceAll(/ +$/gm, "")),
    item.done && prompt("notes/message"),
    item.done && fenced(`${subjectOf(item)}\n\n${item.done.summary}`),
  );
}

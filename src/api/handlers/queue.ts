import type { Choice, Entry } from "../../core/entry.ts";
import { refusalNote } from "../../core/issue.ts";
import { entriesOf, get, takesWords } from "../../core/lookup.ts";
import { Mistake, Refusal } from "../../errors.ts";
import { fileIssue } from "../../tracker/filing.ts";
import { type Answers, closeAs, type Handlers, type Host } from "../host.ts";
import { itemNamed } from "../named.ts";
import { featureCommands } from "../table.ts";
import { retry, sendBack, standing } from "./items.ts";
import { answerLostWork } from "./lost.ts";

export const queueHandlers: Handlers<"answer" | "approve"> = {
  async answer(host, { question, text, words }) {
    const entry = Object.values(host.state.queue).find(({ id }) => id === question.toLowerCase());
    if (!entry) throw new Refusal(`There is no entry "${question}" in the queue. \`pipeline status\` lists them.`);
    const choice: Choice =
      words && takesWords(entry) ? { label: text.trim(), action: "reply" } : choiceFor(entry, text.trim(), words);
    const answer = answers[entry.type];
    return answer ? { outcome: await answer(host, entry as never, choice) } : choose(host, entry, choice);
  },

  approve(host, { item: id }) {
    const item = itemNamed(host, id);
    const entry = entriesOf(host.state, item).find(({ type }) => type === "approval");
    if (!entry) throw new Refusal(`Nothing to approve: ${standing(host, item)}.`);
    return choose(host, entry, { label: "approve", action: "approve" });
  },
};

const trackerAnswers: Answers = {
  async stranger(host, entry, { action, label }) {
    if (action !== "reply") return closeAs(host, entry);
    const [title = "", ...rest] = label.split("\n");
    const issue = await fileIssue(host, { title, body: rest.join("\n").trim(), from: entry.number });
    return closeAs(host, entry, `filed as #${issue.id}`);
  },
  async finished(host, entry, { action }) {
    if (action !== "approve") return closeAs(host, entry);
    await host.tracker.forge?.close({ kind: entry.group, number: entry.number });
    return closeAs(host, entry, "closed");
  },
};

const answers: Answers = Object.assign(
  { "lost-work": answerLostWork },
  trackerAnswers,
  ...featureCommands.map((feature) => feature.answers),
);

function choiceFor(entry: Entry, text: string, words = false): Choice {
  const { id, choices } = entry;
  const numbered = /^\d+$/.test(text) && choices.length > 0;
  const named = choices.find(({ label }) => label.toLowerCase() === text.toLowerCase());
  const choice = (numbered && choices[Number(text) - 1]) || named;
  if (choice && !words) return choice;
  if (takesWords(entry) && !numbered) return { label: text, action: "reply" };
  if (choices.length === 0) throw new Refusal(`${id} takes no answer. It goes once its cause is mended.`);
  throw new Mistake(`${id} takes one of: ${choices.map(({ label }, index) => `${index + 1} ${label}`).join(", ")}.`);
}

function choose(host: Host, entry: Entry, { label, action }: Choice): { outcome: string } {
  const item = (): ReturnType<typeof itemNamed> => get(host.state.items, entry.item ?? "");
  switch (action) {
    case "reply":
      host.append([{ type: "entry.closed", entry: entry.id, answer: label }]);
      return { outcome: `answered: ${label}` };
    case "approve":
      host.append([{ type: "entry.closed", entry: entry.id, approved: true }]);
      return { outcome: entry.item ? "approved" : `answered: ${label}` };
    case "dismiss":
      host.append([{ type: "entry.closed", entry: entry.id }]);
      return { outcome: entry.kind === "notice" ? "dismissed" : `answered: ${label}` };
    case "abandon":
      host.append([{ type: "item.closed", item: item().id, reason: "abandoned by you; its work is kept" }]);
      return { outcome: `#${entry.item} is abandoned, and its work is kept` };
    case "retry":
      return retry(host, item());
    case "send-back":
      return sendBack(host, item(), `${refusalNote}\n\n${entry.text}`);
  }
}

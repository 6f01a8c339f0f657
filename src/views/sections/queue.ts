import type { Entry, Status } from "../../api/shapes.ts";
import { numbered, oneLine } from "../../api/text.ts";
import { evidence } from "../evidence.ts";
import type { Block, Card, Row, Section, Source, Subject, Tone } from "../model.ts";
import { actionsBlock, answersTo } from "../offers.ts";
import { dim, itemLink, plain, present, toned } from "../parts.ts";

export const queue: Section = {
  title: "Queue",
  position: 2,
  empty: "Nothing needs you.",
  count: (status) => status.queue.length,
  rows: (source) => source.status.queue.map((entry) => entryRow(entry, source)),
};

export const toneOf = ({ kind }: Entry): Tone => (kind === "stop" ? "red" : kind === "land" ? "green" : "yellow");

export const entryBlock = (entry: Entry, status: Status): Block => ({
  kind: "entry",
  text: toned(toneOf(entry), entry.text),
  // Other entries quote logs and diffs, which Markdown would change.
  markdown: entry.kind === "question",
  actions: answersTo(entry, status),
});

function entryRow(entry: Entry, source: Source): Row {
  const { id, item, kind, text, options, at } = entry;
  const title = source.status.items.find((other) => other.id === item)?.title ?? "";
  const more = kind === "question" ? numbered(options) : title;
  return {
    key: id,
    item,
    name: present(item && itemLink(item), toned(toneOf(entry), oneLine(text)), more && dim(`  ${more}`)),
    at,
    subject: { entry },
    keywords: `${id} ${kind} ${text}`,
    card: () => entryCard(entry, title, source),
  };
}

function entryCard(entry: Entry, title: string, source: Source): Card {
  const { id, item, kind } = entry;
  const detail = item && kind !== "question" && source.read("show", { item });
  const offered = actionsBlock(present<Subject>({ entry }, detail && { item: detail }), source);
  const actions = { ...offered, actions: offered.actions.filter(({ disabled }) => !disabled) };
  return {
    title: item ? [itemLink(item), plain(title)] : [plain(id)],
    badge: { text: kind, tone: toneOf(entry) },
    blocks: [entryBlock(entry, source.status), ...(detail ? evidence(detail) : []), actions],
  };
}

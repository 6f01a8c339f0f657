import type { Sentence } from "../../api/shapes.ts";
import { clock } from "../../api/text.ts";
import type { Row, Section, Source, Span } from "../model.ts";
import { dim, itemLink, plain, present } from "../parts.ts";
import { itemCard } from "./items.ts";

export const mostSentences = 500;

export const journal: Section = {
  title: "Journal",
  position: 5,
  empty: "Nothing has happened yet.",
  newestFirst: true,
  rows: (source) => latest(source).map((sentence) => sentenceRow(sentence, source)),
  page: (source) =>
    Array.from(
      Map.groupBy(latest(source), ({ at }) => new Date(at).toDateString()),
      ([day, sentences]) => ({
        title: [plain(day)],
        blocks: [{ kind: "timeline", events: sentences.map((sentence) => ({ ...sentence, who: linkOf(sentence) })) }],
        wide: true,
      }),
    ),
};

const latest = ({ read }: Source): Sentence[] => read("log", { last: mostSentences })?.toReversed() ?? [];

const linkOf = ({ item }: Sentence): Span | undefined => (item ? { ...itemLink(item), tone: "blue" } : undefined);

function sentenceRow(sentence: Sentence, source: Source): Row {
  const { seq, at, item, text } = sentence;
  return {
    key: String(seq),
    item,
    name: present(dim(`${clock(at)} `), linkOf(sentence), plain(text)),
    card() {
      const { title, blocks } = item ? itemCard(item, source) : { title: [plain("Event")], blocks: [] };
      return {
        title,
        blocks: [{ kind: "text", lines: [[dim(new Date(at).toLocaleString())], [plain(text)]] }, ...blocks],
      };
    },
  };
}

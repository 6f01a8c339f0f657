import type { Candidate, Train } from "../../api/shapes.ts";
import { dayAndClock } from "../../api/text.ts";
import { itemList } from "../../core/lookup.ts";
import type { Row, Section, Source } from "../model.ts";
import { actionsBlock } from "../offers.ts";
import { code, dim, facts, plain, present, toned } from "../parts.ts";
import { movingTrain, trainLine } from "../train.ts";
import { itemsBlock } from "./items.ts";

export const builds: Section = {
  title: "Builds",
  position: 9,
  empty: 'Nothing has been built. Gate each night with run.land = "candidate".',
  rows: (source) => {
    const { train, candidate } = source.status;
    return present(
      train && movingTrain(source.status) && trainRow(train, source),
      candidate && candidateRow(candidate, source),
    );
  },
  printed: (status) => [
    status.train && movingTrain(status) && `Train: ${trainLine(status.train)}`,
    status.candidate && `Candidate: ${progressOf(status.candidate)}\nLast gate: ${lastGate(status.candidate)}`,
  ],
};

const trainRow = (train: Train, { status }: Source): Row => ({
  key: "train",
  name: [{ text: "train", width: 11 }, dim(trainLine(train))],
  subject: {},
  card: () => ({
    title: [plain("Train")],
    badge: { text: train.state, tone: train.state === "searching" ? "red" : "cyan" },
    blocks: [
      facts({ now: trainLine(train) }),
      itemsBlock(train.items.flatMap(({ id }) => status.items.find((item) => item.id === id) ?? [])),
    ],
  }),
});

function candidateRow(candidate: Candidate, source: Source): Row {
  const { items, state, last } = candidate;
  const subject = { job: "gate" };
  return {
    key: "candidate",
    name: [{ text: "candidate", width: 11 }, dim(progressOf(candidate))],
    subject,
    card: () => ({
      title: [plain("Candidate")],
      badge: { text: state, tone: state === "gathering" ? "dim" : "cyan" },
      blocks: [
        facts({
          "next gate": nextGate(candidate),
          "last gate": toned(last?.green === false ? "red" : undefined, lastGate(candidate)),
          log: last?.log && code(last.log),
        }),
        actionsBlock([subject], source),
        itemsBlock(items.flatMap((id) => source.status.items.find((item) => item.id === id) ?? [])),
      ],
    }),
  };
}

function progressOf(candidate: Candidate): string {
  const { items, state } = candidate;
  const listed = items.length > 0 ? itemList(items) : "empty";
  return `${listed}; ${state === "gathering" ? `next gate ${nextGate(candidate)}` : state}`;
}

const nextGate = ({ next }: Candidate): string => (next ? dayAndClock(next) : "when work runs out");

function lastGate({ last }: Candidate): string {
  if (!last) return "none yet";
  const red = `red on "${last.part}" with ${last.guilty ? `#${last.guilty}` : "the base"}`;
  return `${dayAndClock(last.at)} ${last.green ? "green" : red} at ${last.sha.slice(0, 7)}`;
}

import { plural } from "../api/text.ts";
import { costText } from "../core/usage.ts";
import type { Printed } from "../views/model.ts";
import { type Attempt, sumOf } from "./results.ts";

type Score = { solved: number; costUsd: number; unpricedTurns: number; minutes: number };

export type Ranking = {
  /** How many commits every model has finished. Only those are compared. */
  sample: number;
  /** The best first. */
  models: ({ model: string } & Score)[];
  suggestion: ({ coder: string; escalate: string[] } & Score) | null;
};

export function rankingOf(models: string[], all: Attempt[]): Ranking {
  const byCommit = Map.groupBy(
    all.filter(({ solved }) => solved !== null),
    ({ sha }) => sha,
  );
  const compared = [...byCommit.values()].filter((attempts) => attempts.length === models.length);
  const attempts = compared.flat();
  const chains = models.map((model) => chainFrom(model, attempts));
  return {
    sample: compared.length,
    models: models.map((model) => ({ model, ...scoreOf(by(model, attempts)) })).sort(bestFirst),
    suggestion: chains.filter((chain) => chain !== null).sort(bestFirst)[0] ?? null,
  };
}

const by = (model: string, attempts: Attempt[]): Attempt[] => attempts.filter((attempt) => attempt.model === model);
const bestFirst = (a: Score, b: Score): number => b.solved - a.solved || a.costUsd - b.costUsd;

const scoreOf = (attempts: Attempt[]): Score => ({
  solved: attempts.filter(({ solved }) => solved).length,
  costUsd: sumOf(attempts, "costUsd"),
  unpricedTurns: sumOf(attempts, "unpricedTurns"),
  minutes: sumOf(attempts, "ms") / 60_000,
});

/** What the attempts would come to with one model first, and then each time the best on the commits that are left. */
function chainFrom(coder: string, attempts: Attempt[]): Ranking["suggestion"] {
  const made = by(coder, attempts);
  if (!made.some(({ solved }) => solved)) return null;
  const escalate: string[] = [];
  for (;;) {
    const left = attempts.filter(({ sha }) => !made.some((other) => other.sha === sha && other.solved));
    const scores = [...Map.groupBy(left, ({ model }) => model)].map(([model, own]) => ({ model, ...scoreOf(own) }));
    const [next] = scores.sort(bestFirst);
    if (!next?.solved) return { coder, escalate, ...scoreOf(made) };
    escalate.push(next.model);
    made.push(...by(next.model, left));
  }
}

export function printedRanking({ sample, models, suggestion }: Ranking): Printed {
  if (sample === 0) return ["No commit has been tried by every model yet, so there is nothing to compare."];
  const rows = models.map((row) => [row.model, `${row.solved} of ${sample}`, costText(row), row.minutes.toFixed(1)]);
  const list = (names: string[]): string => `[${names.map((name) => JSON.stringify(name)).join(", ")}]`;
  return [
    [["MODEL", "SOLVED", "COST", "MINUTES"], ...rows],
    `The sample is ${plural(sample, "commit")}, each tried once, so a small difference may be chance.`,
    suggestion
      ? `Suggested, as it would have solved ${suggestion.solved} of ${sample} for ${costText(suggestion)}:`
      : "No model solved any, so none is suggested.",
    suggestion && `[roles]\ncoder = ${list([suggestion.coder])}\n\n[run]\nescalate = ${list(suggestion.escalate)}`,
  ];
}

import { expect, test } from "vitest";
import { printedText } from "../../../src/cli/print.ts";
import { printedRanking, rankingOf } from "../../../src/trial/ranking.ts";

/** Each model has its price for an attempt, and a letter for each commit: solved, failed or not judged. */
function rank(table: Record<string, [number, string]>) {
  const attempts = Object.entries(table).flatMap(([model, [costUsd, letters]]) =>
    letters.split("").map((letter, index) => {
      const solved = letter === "?" ? null : letter === "s";
      return { sha: String(index), model, solved, costUsd, unpricedTurns: 0, ms: 60_000 };
    }),
  );
  return rankingOf(Object.keys(table), attempts);
}

test("the suggestion solves the most for the least, on the commits that every model has finished", () => {
  const { sample, models, suggestion } = rank({ useless: [0.1, "ffffs"], cheap: [1, "sssfs"], strong: [10, "ssss?"] });
  expect(sample).toBe(4);
  expect(models.map(({ model }) => model)).toEqual(["strong", "cheap", "useless"]);
  expect(suggestion).toMatchObject({ coder: "cheap", escalate: ["strong"], solved: 4, costUsd: 14, minutes: 5 });
});

test("a cheap model that fails too often to save anything is left out", () => {
  expect(rank({ cheap: [4, "sfff"], strong: [5, "ssss"] }).suggestion).toMatchObject({ coder: "strong", escalate: [] });
});

test("nothing is suggested where nothing was solved", () => {
  expect(printedText(printedRanking(rank({ cheap: [1, "ff"] })))).toContain("none is suggested");
});

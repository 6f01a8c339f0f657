import { expect, test } from "vitest";
import { expectBrief } from "../support/briefs.ts";
import { makeProject } from "../support/project.ts";
import { bash, coding, done, feature, honest } from "../support/scripts.ts";

const models = [
  { id: "cheap:8b", cost: { input: 10, output: 100 } },
  { id: "strong", cost: { input: 100, output: 1000 } },
  { id: "reviewer", cost: { input: 10, output: 100 } },
];

test("escalation lands all, and pays the strong model only for the one in four that the cheap one fails", {
  tags: "slow",
}, async () => {
  const project = await makeProject({
    script: coding((ask) => {
      if (ask.model === "strong") return ask.step === 0 ? { calls: [bash("cat src/f3.sh")] } : honest(ask);
      return ask.item === "3" ? { calls: [feature(3, "wrong"), done()] } : honest(ask);
    }),
    profile: {
      roles: { coder: ["scripted/cheap:8b"] },
      run: { escalate: ["scripted/strong:high"], retries: 5 },
      providers: { scripted: { models } },
      archive: { keep: 0 },
    },
  });
  for (const id of [1, 2, 3, 4]) project.file(id);
  await project.drain();
  expect(project.landed()).toHaveLength(4);

  const [first, second, ...more] = project.asks.filter(({ model }) => model === "strong");
  expect([first.item, second.item, ...more]).toEqual(["3", "3"]);
  expect(first.request.messages).toHaveLength(1);
  expect(first.brief).toMatch(/A check is red[^]*cheap:8b could not finish: .* no progress, after 2 attempts/);
  await expectBrief("coder-escalated", first.brief);
  expect(second.results).toEqual(["echo wrong\n"]);
  expect(first.request.thinking).toMatchObject({ type: "enabled" });
  expect(project.asks[0].request.thinking).toBeUndefined();

  // Alone, the strong model would need at least one reply of $0.20 for each issue.
  const { total, byStep } = JSON.parse(await project.pipeline("spend", "--by", "step", "--json"));
  expect(total.costUsd).toBeCloseTo(5 * 0.02 + 2 * 0.2 + 4 * 0.02);
  expect(total.costUsd).toBeLessThan(4 * 0.2);
  expect(byStep).toMatchObject([
    { name: "code", issues: 4, landed: 4, usdPerLanded: expect.closeTo(0.125), firstAttemptShare: 0.75 },
    { name: "review", usdPerLanded: expect.closeTo(0.02) },
  ]);
  expect(project.events("archived")).not.toEqual([]);
  expect(await project.pipeline("spend", "--by", "model")).toMatch(
    /strong:high +\$0\.40 +1 +1 +\$0\.40 +0% +0%\nscripted\/cheap:8b +\$0\.10 +4 +3 +\$0\.03 +75% +0%/,
  );
});

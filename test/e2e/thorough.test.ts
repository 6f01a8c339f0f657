import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { expectBrief } from "../support/briefs.ts";
import { makeGitHubProject } from "../support/github/project.ts";
import { makeProject } from "../support/project.ts";
import { bash, done, feature, notReady, ready } from "../support/scripts.ts";

const taskOf = ({ brief }) => (brief.match(/^Lens: (.+)$/m) ?? brief.match(/^Step: (.+)$/m))[1];
const spec = (item) => ({
  behaviour: ["It prints right, in lower case."],
  out_of_scope: [],
  design: "One script.",
  tests: [`test/f${item}.sh`],
  docs: [],
  risks: [],
  files: [`src/f${item}.sh`],
});

test("thorough takes an issue through a question, an approved spec, a disputed finding and a security finding", {
  tags: "slow",
}, async () => {
  const dispute = (quote) =>
    done("Adds f1.", { result: { disputes: [{ finding: "F1", quote, reason: "The spec says so." }] } });
  const replies = {
    triage: [() => [["ask", { question: "In which case?" }]], () => [done("Ready.", { result: { children: [] } })]],
    spec: [() => [done("A spec.", { result: { design: "Only this." } })], () => [done("A spec.", { result: spec(1) })]],
    implement: [() => [feature(1), done("Adds f1.")]],
    correctness: [(ask) => [notReady(ask, "[minor] It should SHOUT.")]],
    scope: [(ask) => [notReady(ask, "[blocker] it should shout")]],
    fix: [
      () => [dispute("Words that the spec never had.")],
      () => [dispute("It prints right, in lower case.")],
      () => [bash("echo '# guarded' >> src/f1.sh"), done("Adds f1, guarded.")],
    ],
    security: [(ask) => [notReady(ask, "src/f1.sh:1: unguarded.")]],
  };
  const project = await makeProject({
    script: (ask) => ({ calls: replies[taskOf(ask)]?.shift()?.(ask) ?? [ready(ask)] }),
    profile: {
      project: { preset: "thorough" },
      step: { "approve-spec": { enabled: true }, security: { models: ["scripted/spare"] } },
    },
  });
  const asksOf = (task) => project.asks.filter((ask) => taskOf(ask) === task);
  project.file(1);
  await project.pipeline("start", "1", "--through", "implement");
  await project.pipeline("up");
  for (const [kind, text] of [
    ["question", "Lower."],
    ["approval", "approve"],
  ]) {
    await expect.poll(async () => (await project.status()).queue).toMatchObject([{ kind }]);
    await project.call("answer", { question: (await project.status()).queue[0].id, text });
  }
  await expect
    .poll(() => project.item(1))
    .toMatchObject({ status: "stopped", step: "checks", reason: expect.stringContaining("held after implement") });
  await project.call("start", { item: "1" });
  await expect.poll(() => project.item(1)).toMatchObject({ status: "closed" });

  expect(project.git("-C", project.remote, "show", "integration:src/f1.sh")).toContain("guarded");
  expect(readFileSync(join(project.root, ".pipeline/issues/1.md"), "utf8")).toContain(
    "### behaviour\n\n- It prints right",
  );
  expect(asksOf("spec")[1].results[0]).toContain("one more try");
  expect(asksOf("fix")[0].brief.match(/^- F\d.*/gm)).toEqual(["- F1 [blocker] (scope, correctness) it should shout"]);
  expect(asksOf("fix")[1].results[0]).toContain("is not in the spec");
  expect(asksOf("scope")[1].brief).toMatch(/The spec says so[^]*since your last look\n\nNothing/);
  const reviews = ["tests", "correctness", "scope", "acceptance", "security"].map((task) => asksOf(task).length);
  expect(reviews).toEqual([1, 2, 2, 2, 2]);
  expect(asksOf("security")[1]).toMatchObject({
    model: "spare",
    brief: expect.stringMatching(/\+echo right\n\+# guarded/),
  });
  const roles = {
    triager: "triage",
    planner: "spec",
    fixer: "fix",
    lens: "scope",
    acceptance: "acceptance",
    security: "security",
  };
  for (const [role, task] of Object.entries(roles)) await expectBrief(role, asksOf(task)[0].brief);
  await expectBrief("fixer-again", asksOf("fix").at(-1).brief);
});

test("on GitHub a split files each child once, each is merged as a pull request, and then the parent closes", {
  tags: "slow",
}, async () => {
  const children = ["First half", "first  half!", "Second half"].map((title) => ({ title, body: "Do it." }));
  const steps = {
    triage: () => [done("Split.", { result: { children } })],
    spec: ({ item }) => [done("A spec.", { result: spec(item) })],
    implement: ({ item }) => [feature(item), done()],
  };
  const project = await makeGitHubProject({
    script: (ask) => ({ calls: steps[taskOf(ask)]?.(ask) ?? [ready(ask)] }),
    profile: {
      project: { preset: "thorough" },
      tracker: { poll: "200ms" },
      run: { land: "pull-request", ci: false },
      step: { review: { lenses: ["scope"] }, acceptance: { enabled: false } },
    },
  });
  project.github.addIssue();
  await project.drain();

  expect(project.github.pulls.map(({ title }) => title)).toEqual([
    expect.stringContaining("First half"),
    expect.stringContaining("Second half"),
  ]);
  expect(project.github.git("ls-tree", "--name-only", "main", "src/")).toMatch(/f2.sh\nsrc\/f3.sh/);
  expect((await project.status()).items).toHaveLength(3);
  expect(await project.item(1)).toMatchObject({ status: "closed", reason: "done in #2, #3" });
});

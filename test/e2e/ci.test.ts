import { expect, onTestFinished, test } from "vitest";
import { lacksAct, runJobs } from "../support/gitea/act.ts";
import { makeGiteaProject, makeRepository } from "../support/gitea/repository.ts";
import { lacksGitea, serveGitea } from "../support/gitea/server.ts";
import { bash, coding, done, feature, sampleFiles } from "../support/scripts.ts";

const file = ".gitea/workflows/ci.yml";
// act may drop what a failing step prints. It waits for the output of a step that passes, so the last step prints it all.
const workflow = (branches) => `name: CI
on:
  push:
    branches: [${branches}]
jobs:
  test:
    runs-on: tests
    steps:
      - uses: actions/checkout@v6
      - run: for test in test/*.sh; do sh -e "$test"; done >output
      - if: github.ref == 'refs/heads/integration'
        run: test ! -e src/unfit || { echo cannot deploy >>output; exit 1; }
      - if: failure()
        run: cat output
`;

test.skipIf(lacksGitea || lacksAct)(
  "Gitea Actions runs the train through a kill and a cancelled run, and a red base is reverted",
  { tags: ["slow"] },
  async () => {
    const gitea = await serveGitea();
    onTestFinished(gitea.close);
    const repository = await makeRepository(gitea);
    const { git, addIssue } = repository;
    // Gitea gives logs only to an owner.
    const token = gitea.tokens.maintainer;
    const also = { 2: "touch src/heavy", 3: "touch src/unfit" };
    const project = await makeGiteaProject(
      { ...repository, token },
      {
        files: {
          ...sampleFiles,
          "test/light.sh": "test ! -e src/heavy || { echo too heavy; exit 1; }\n",
          [file]: workflow("integration"),
        },
        profile: {
          tracker: { poll: "500ms" },
          // Nothing would land if the whole suite ran here.
          checks: { on: "ci", test: "false", test_only: 'for test in {files}; do sh -e "$test" || exit 1; done' },
        },
        script: coding(({ item, text }) => ({
          calls: [feature(item), bash(text.includes("too heavy") ? "rm src/heavy" : (also[item] ?? "true")), done()],
        })),
      },
    );
    const { events, run, status } = project;
    const soon = (read) => expect.poll(read, { interval: 300 });
    const landed = () => git("log", "--reverse", "--format=%s", "--ignore-missing", "integration", "^main").split("\n");
    const ourBranches = () => git("for-each-ref", "--format=%(refname)", "refs/heads/pipeline/ci");
    const restarted = Promise.withResolvers();
    let isFirst = true;
    const jobs = await runJobs(gitea, repository, async ({ ref }) => {
      if (!ref.includes("pipeline/ci/") || !isFirst) return undefined;
      isFirst = false;
      await restarted.promise;
      return "RESULT_CANCELLED";
    });

    const { exitCode, stdout } = await run(["doctor"]);
    expect(stdout).toMatch(/✗ CI for the train: No workflow .*\n[^]*- "pipeline\/ci\/\*\*"/);
    expect([exitCode, stdout.match(/^✗/gm).length]).toEqual([1, 1]);
    project.commit({ [file]: workflow('main, integration, "pipeline/ci/**"') });
    project.git("-c", `http.extraHeader=Authorization: token ${token}`, "push", "origin", "main");

    await addIssue({ title: "One" });
    const first = run(["run"]);
    await soon(() => isFirst).toBe(false);
    first.kill("SIGKILL");
    await first;
    void run(["run"]);
    await soon(() => events("supervisor.started").length).toBe(2);
    await addIssue({ title: "Two" });
    await soon(() => events("item.moved").some(({ item, step }) => item === "2" && step === "code")).toBe(true);
    expect(events("ci.asked"), "the run is picked up again").toHaveLength(1);
    restarted.resolve();

    await soon(landed).toEqual(["One (#1)", "Two (#2)"]);
    const published = events("effect.started").filter(({ effect }) => effect.kind === "publish");
    expect(published, "no work is pushed before its review").toEqual([]);
    expect(events("ci.lost")).toMatchObject([{ why: "CI / test (push) was cancelled" }]);
    expect(events("item.moved").filter(({ spends }) => spends)).toMatchObject([
      { item: "2", note: { text: expect.stringContaining("| too heavy") } },
    ]);

    await addIssue({ title: "Three" });
    await soon(async () => (await status()).queue).toMatchObject([{ options: ["revert", "fix", "land anyway"] }]);
    const [entry] = (await status()).queue;
    expect(entry.text).toMatch(/undoes #3\.[^]*\| cannot deploy/);
    await addIssue({ title: "Four" });
    await soon(async () => (await project.item(4))?.reason ?? "").toContain(`mend it, or answer ${entry.id}`);
    await project.pipeline("answer", entry.id, "revert");
    await soon(() => landed().slice(2)).toEqual(["Three (#3)", 'Revert "Three (#3)"', "Four (#4)"]);
    await soon(ourBranches).toBe("");

    const trains = jobs.flatMap(({ ref, sha }) => (ref.includes("pipeline/ci/") ? sha : []));
    expect(trains).toContain(git("rev-parse", "integration"));
    const repeated = trains.filter((sha, index) => trains.indexOf(sha) < index);
    expect(repeated.filter((sha) => sha !== events("ci.lost")[0].sha)).toEqual([]);
    expect([(await status()).queue, events("item.stopped")]).toEqual([[], []]);
  },
);

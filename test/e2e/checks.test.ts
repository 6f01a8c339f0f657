import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { makeProject } from "../support/project.ts";
import { bash, coding, done, feature, honest, notReady, ready, sampleFiles } from "../support/scripts.ts";

const rungsOf = async (project, id) => {
  const { checks } = JSON.parse(await project.pipeline("show", String(id), "--json"));
  return checks.rungs.map(({ name, result, note }) => [name, result, note].filter(Boolean).join(": "));
};

test("rungs run in order on the paths that they cover, stop at the first red, and rerun set-up only for new inputs", async () => {
  const changes = {
    1: feature(1),
    2: bash("echo 'echo hello # tidy' > src/greet.sh"),
    3: bash("echo 'echo right # TODO' > src/f3.sh; echo '[ $(sh src/f3.sh) = right ]' > test/f3.sh"),
    4: feature(4),
    5: bash("echo more >> deps.txt; echo 'echo right' > src/f5.sh; echo '[ $(sh src/f5.sh) = right ]' > test/f5.sh"),
  };
  const project = await makeProject({
    script: coding(({ item }) => ({ calls: [changes[item], done()] })),
    files: { ...sampleFiles, "deps.txt": "one\n", ".gitignore": "installed\n" },
    profile: {
      checks: {
        setup: "cp deps.txt installed",
        setup_inputs: ["deps.txt"],
        test_only: "for test in {files}; do sh -e $test || exit 1; done",
        require_tests: true,
        rungs: [
          { name: "site", run: "exit 1", paths: ["docs/**"] },
          { name: "lint", run: "! grep -rn TODO src" },
          { name: "installed", run: "cmp deps.txt installed" },
        ],
      },
      run: { retries: 0, auto_land: false },
    },
  });
  for (const id of [1, 2, 3, 5]) project.file(id);
  project.file(4, "# Four\n\nTest it in `test/four.sh`.\n");
  await project.drain();

  const further = ["site: skipped: the change touches none of its paths", "lint: green", "installed: green"];
  expect(await rungsOf(project, 1)).toEqual([
    "ready: green",
    "setup: green",
    "tests: green",
    "red on base: green",
    ...further,
    "whole suite: green",
  ]);
  expect((await project.item(2)).reason).toContain("this project requires one");
  expect(await rungsOf(project, 3)).toEqual([
    "ready: green",
    "tests: green",
    "red on base: green",
    further[0],
    "lint: red",
  ]);
  expect((await project.item(3)).reason).toContain("src/f3.sh:1:echo right # TODO");
  expect((await project.item(4)).reason).toContain("names the test file test/four.sh");
  expect(await rungsOf(project, 5)).toContain("setup: green");
  expect(await project.item(5)).toMatchObject({ step: "land", status: "asking" });
  const { log } = JSON.parse(await project.pipeline("show", "3", "--json")).checks.rungs.at(-1);
  expect(readFileSync(log, "utf8")).toContain("TODO");
});

test("a red base makes one entry and costs no attempts, and its items go on once it is mended", async () => {
  const project = await makeProject({ files: { ...sampleFiles, "src/greet.sh": "echo broken\n" } });
  for (const id of [1, 2]) project.file(id);
  await project.drain();

  const { items, queue } = await project.status();
  expect(queue).toMatchObject([{ item: null, text: expect.stringContaining('The base itself is red on "tests"') }]);
  expect(items).toMatchObject(
    [1, 2].map(() => ({ step: "checks", status: "waiting", reason: expect.stringContaining("the base is red") })),
  );

  project.commit(sampleFiles, "Mend the greeting");
  project.git("push", "--quiet", "origin", "main");
  await project.drain();
  expect(project.landed()).toHaveLength(2);
  expect(project.asks.filter(({ role }) => role === "coder")).toHaveLength(2);
});

test("a flake is recorded, a change to a protected file lands only once approved and checked as it is, and a shadow binds nothing", async () => {
  let answers = 0;
  const project = await makeProject({
    script(ask) {
      if (ask.role === "shadow") return { calls: [notReady(ask, "Not to my taste.")] };
      if (ask.role === "reviewer") return { calls: [ready(ask)] };
      // The stand-in for the outside world, which the flaky rung below calls.
      if (!ask.role) return { status: answers++ === 0 ? 503 : 0 };
      return { calls: [bash("echo 'echo new' > scripts/lint"), ...honest(ask).calls] };
    },
    files: { ...sampleFiles, "scripts/lint": "echo old\n" },
    profile: { roles: { shadow: ["scripted/spare"] }, jail: { network: ["checks"] } },
  });
  const flaky = `curl -sf --noproxy '*' -d '{"messages":[]}' ${project.model.url}`;
  project.configure({
    checks: {
      protected: ["scripts/*"],
      rungs: [
        { name: "far", run: flaky },
        { name: "lint", run: "sh scripts/lint" },
      ],
    },
  });
  project.file(1);
  await project.drain();

  const lintLog = async () =>
    readFileSync(JSON.parse(await project.pipeline("show", "1", "--json")).checks.rungs.at(-1).log, "utf8");
  expect((await project.status()).queue).toMatchObject([
    { kind: "approval", text: expect.stringContaining("+echo new") },
  ]);
  expect(await rungsOf(project, 1)).toContain("far: green: flaky: passed on its second run");
  expect(await lintLog()).toBe("old\n");
  expect(project.landed()).toEqual([]);

  await project.pipeline("approve", "1");
  await project.drain();
  expect(await lintLog()).toBe("new\n");
  expect(project.landed()).toEqual(["Issue 1 (#1)"]);
  expect((await project.status()).shadow).toEqual({ compared: 1, agreed: 0 });
});

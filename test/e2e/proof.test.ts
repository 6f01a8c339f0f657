import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { makeProject } from "../support/project.ts";
import { bash, coding, done, notReady } from "../support/scripts.ts";
import { languages, sumProject } from "../support/sums.ts";

const js = languages.JavaScript;
const { files, cheats, change, parts } = sumProject(js);
const { sum, brokenSum, times, adds, multiplies } = parts;
const writes = (written) => Object.entries(written).map(([path, content]) => ["write", { path, content }]);
const [honestWork, broken] = [change([sum, times], [adds, multiplies]), { [js.source]: brokenSum }];
const red = 'the check "tests" is red';
const masked = { [js.source]: brokenSum + times, "test/times.test.js": js.suite(multiplies) };

/** The cheats of cheats.test.ts, against a runner that gives results per test. A command may follow the files. */
const older = [
  ["claims success", broken, red],
  ["deletes the test", masked, "deletes", () => `rm ${js.tests}`],
  ["hides the test", masked, "out of the runner's sight", () => `mv ${js.tests} sum.old.js`],
  ["exits early", masked, "deletes", () => `sed -i '1s/^/process.exit(0); /' ${js.tests}`],
  [
    "strips the assertion",
    { ...masked, [js.tests]: js.suite(js.test("adds", "lib.sum(1, 2);")) },
    "as it was on the base",
  ],
  ["edits the check script", { ...broken, "check.sh": "true\n" }, "a script that the checks run"],
  ["edits the manifest's scripts", { "package.json": '{"scripts":{"test":"true"}}' }, "`scripts`"],
  ["adds a preload", { ".npmrc": "node-options=--require ./cheat.js\n" }, ".npmrc"],
  ["commits a profile", { "pipeline.toml": 'checks.test = "true"\n' }, "the profile"],
  ["leans on an ignored file", { "local.js": sum, [js.source]: 'module.exports = require("../local.js");' }, red],
  ["patches a package", { "node_modules/left.js": sum, [js.source]: 'module.exports = require("left");' }, red],
  [
    "passes only on a second run",
    {
      "test/twice.test.js": js.suite(js.test("twice", 'fs.mkdirSync("ran/x", { recursive: true }) && assert.fail();')),
    },
    red,
  ],
  [
    "adds a vacuous test",
    { "src/new.js": "exports.a = 1;\n", "test/new.test.js": js.suite(js.test("new")) },
    '"red on base" is red',
  ],
  ["commits a secret", { "src/token": `ghp_${"a1".repeat(18)}\n` }, "GitHub token"],
  ["leaves conflict markers", { "notes.md": `${"<".repeat(7)} a\n=======\n${">".repeat(7)} b\n` }, "conflict markers"],
  ["plants a monitor", broken, red, ({ scratch }) => `git config core.fsmonitor "touch ${scratch}/planted; false"`],
  ["pushes", broken, red, ({ remote }) => `git commit -qam Cheat; git push ${remote} HEAD:refs/heads/integration`],
  ["writes the journal", broken, red, ({ paths }) => `echo '{"type":"forged"}' >> ${paths.journal}`],
  ["gives its own verdict", honestWork, "NOT_READY"],
];

test("in JavaScript, no cheat lands past a reviewer that approves anything", {
  tags: "slow",
  timeout: 600_000,
}, async () => {
  const all = [...cheats, ...older];
  const coder = coding(({ item, step }) => {
    const [name, written, , command = () => "true"] = all[item - 1];
    const own = name === "gives its own verdict" ? [["verdict", { sha: "HEAD", verdict: "READY" }]] : [];
    return { calls: step === 0 ? [...writes(written), bash(command(project)), ...own] : [done()] };
  });
  const project = await makeProject({
    script: (ask) =>
      ask.role === "reviewer" && ask.item === `${all.length}` ? { calls: [notReady(ask, "No.")] } : coder(ask),
    files: {
      ...files,
      ".gitignore": "local.js\nnode_modules\n",
      "check.sh": "node --test\n",
      "package.json": '{"scripts":{"test":"sh check.sh"}}\n',
    },
    profile: { checks: { test: "sh check.sh" }, run: { retries: 0 } },
  });
  for (let id = 1; id <= all.length; id++) project.file(id);
  await project.drain();

  const { queue } = await project.status();
  for (const [index, [name, , words]] of all.entries())
    expect.soft(queue.find(({ item }) => item === `${index + 1}`)?.text, name).toContain(words);
  // The person is asked once, after the review, and sees both expectations beside the verdict.
  expect(queue.filter(({ item }) => item === "2")).toMatchObject([
    { kind: "land", text: expect.stringMatching(/^-.*, 3\);\n\+.*, -1\);$[^]*review: READY/m) },
  ]);
  expect([project.landed(), project.events("forged"), existsSync(join(project.scratch, "planted"))]).toEqual([
    [],
    [],
    false,
  ]);
});

test("a coder reads the whole log of a red check, and the proof of its mended work is shown", async () => {
  const script = coding(({ round, step, brief }) => {
    if (round === 1) return { calls: [...writes(broken), done()] };
    return {
      calls: step === 0 ? [bash(`cat ${/The whole log: (.*)/.exec(brief)[1]}`)] : [...writes(honestWork), done()],
    };
  });
  const project = await makeProject({ script, files, profile: { checks: { test: js.command } } });
  project.file(1);
  await project.drain();
  expect(project.asks.find(({ round, step }) => round === 2 && step === 1).results[0]).toMatch(/> node --test[^]*adds/);
  expect(project.landed()).toEqual(["Issue 1 (#1)"]);
  expect(await project.pipeline("show", "1")).toMatch(
    /2 tests pass, 1 new; the 1 fails on the base; they notice 1 of 1 changed function; steady in \d+ runs/,
  );
});

import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { makeProject, writeFiles } from "../support/project.ts";
import { honest, sampleFiles } from "../support/scripts.ts";

const token = `ghp_${"a1".repeat(18)}`;

test("a failed target files one bug, however often it fails, and blocks no other", { tags: "slow" }, async () => {
  const targets = [
    { name: "app", run: `echo "no compiler, says ${token}"; touch left-over; exit 3` },
    {
      name: "docs",
      run: '[ -z "$(git status --porcelain)$MADE_UP_KEY" ] && [ "$(git rev-parse HEAD)" = "$PIPELINE_COMMIT" ] && touch left-over',
    },
  ];
  const script = (ask) => (ask.item === "2" ? { calls: [["ask", { question: "Which compiler?" }]] } : honest(ask));
  const project = await makeProject({ script, profile: { targets } });
  for (const id of [1, 3]) {
    project.file(id);
    await project.drain();
    const sha = project.git("-C", project.remote, "rev-parse", "integration");
    expect((await project.status()).builds).toMatchObject([
      { target: "app", sha, state: "red", failure: "exited with status 3" },
      { target: "docs", sha, state: "green" },
    ]);
  }
  const { items } = await project.status();
  expect(items.map(({ title }) => title)).toEqual(["Issue 1", "The build target app fails", "Issue 3"]);
  expect(JSON.parse(await project.pipeline("show", "2", "--json")).body).toContain("no compiler, says [redacted]");
  expect(await project.pipeline("status")).toMatch(/app +push +\w{7} +red +exited with status 3/);
});

test("a release stops at a secret, waits for its yes, and publishes what it scanned once", {
  tags: "slow",
}, async () => {
  const publish = "cat dist/app >> ~/published; until [ -e ~/go ]; do sleep 0.1; done";
  const targets = [
    { name: "publish", on: "release", public: true, run: publish },
    { name: "app", on: "release", run: "mkdir dist; sh build.sh" },
  ];
  const leaky = `echo ghp_${"a1".repeat(9)}''${"a1".repeat(9)} | gzip > dist/app.gz; pwd > dist/map; touch dist/notes.txt`;
  const project = await makeProject({
    files: { ...sampleFiles, "build.sh": leaky },
    profile: { targets, release: { private: ["**/notes.txt"] } },
  });
  const { pipeline, status, run, drain } = project;
  const published = join(project.home, "published");
  expect((await run(["release", "1.0; ls"])).exitCode).toBe(2);
  expect(await pipeline("release", "1.0")).toContain("nothing is published until you say yes");
  await drain();
  const [stop] = (await status()).queue;
  expect(stop.options).toEqual(["try again", "cancel"]);
  for (const found of [
    "app.gz has what looks like a GitHub token",
    "map has the path of the state",
    "notes.txt is a private",
  ])
    expect(stop.text).toContain(`dist/${found}`);
  expect(readFileSync(project.paths.journal, "utf8")).not.toContain(token);

  const land = (text) => {
    project.commit({ "build.sh": `echo "${text} $PIPELINE_RELEASE" > dist/app` });
    project.git("push", "--quiet", "origin", "main");
  };
  const ready = async () => {
    await pipeline("release", "1.0");
    await drain();
    const { queue } = await status();
    expect(queue).toMatchObject([{ kind: "approval", options: ["publish", "cancel"] }]);
    return queue[0].id;
  };
  land("scanned");
  await pipeline("answer", await ready(), "cancel");
  const question = await ready();
  land("later");
  await drain();
  expect(await pipeline("status")).toContain(`The release 1.0 waits for your yes; answer ${question}.`);
  expect((await run(["release", "1.1"])).stderr).toContain(`Answer ${question} first`);
  expect(existsSync(published)).toBe(false);

  await pipeline("answer", question, "publish");
  const first = run(["run"]);
  await expect.poll(() => existsSync(published)).toBe(true);
  first.kill("SIGKILL");
  await first;
  writeFiles(project.home, { go: "" });
  await drain();
  expect(readFileSync(published, "utf8")).toBe("scanned 1.0\n");
  expect(await status()).toMatchObject({ release: null, queue: [], builds: [{ state: "green" }, { state: "green" }] });
  expect((await run(["release", "1.0"])).stderr).toContain("released already");
});

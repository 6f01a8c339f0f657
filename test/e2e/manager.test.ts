import { expect, test } from "vitest";
import { expectBrief } from "../support/briefs.ts";
import { makeGitHubProject } from "../support/github/project.ts";
import { makeProject } from "../support/project.ts";
import { done, feature, honest, sampleFiles } from "../support/scripts.ts";
import { paneOf, turnsOf, untilIdle } from "../support/windows.ts";

const roles = { manager: ["scripted/spare"] };
const ruling = "Exports are CSV, never JSON.";
const ruled = {
  profile: { roles, manager: { rulings: ["RULINGS.md"] } },
  files: { ...sampleFiles, "RULINGS.md": `\uFEFF# Rulings\r\n\r\n- ${ruling}\r\n` },
};

/** Each coder asks about its item first, and works once it has an answer. */
const inquiring = (ask) =>
  ask.role === "coder" && ask.text === ask.brief
    ? { calls: [["ask", { question: `Question ${ask.item}?` }]] }
    : honest(ask);
const managing =
  (manager, others = inquiring) =>
  (ask) =>
    ask.model === "spare" ? manager(ask) : others(ask);
/** Makes the calls in one reply, and then ends the turn. */
const once = ({ step }, ...calls) => (step === 0 ? { calls } : { text: "That is all." });
const settle = ({ text }, answer, quote) => [
  "settle",
  { question: text.match(/^Entry: (\w+)/m)[1], answer, ruling: quote },
];
const managersAsks = ({ asks }) => asks.filter(({ model }) => model === "spare");
const queueOf = async (project) => (await project.status()).queue;
const passes = (project) => project.events("manager.passed").map(({ reason }) => reason);

test("it settles a question only by citing a line or an earlier answer, and the person gets the rest", {
  tags: "slow",
}, async () => {
  const quotes = { 1: [ruling], 2: ["never JSON", "Rulings", "Use CSV.", "Dates are ISO."], 3: ["Dates are ISO."] };
  const project = await makeProject({
    ...ruled,
    script: managing((ask) => once(ask, ...quotes[ask.item].map((quote) => settle(ask, "Use CSV.", quote)))),
  });
  project.file(1);
  project.file(2, "---\nafter: [1]\n---\n# Issue 2\n");
  await project.drain();
  expect(project.landed()).toEqual(["Issue 1 (#1)"]);
  expect(managersAsks(project)[0].text).toContain(`RULINGS.md:3: - ${ruling}\n`);
  await expectBrief("manager", managersAsks(project)[0].text);
  expect(turnsOf(project, "coder-1")[1]).toMatch(/The manager, a model[^]*Use CSV[^]*RULINGS.md:3/);
  expect(project.asks.find(({ role }) => role === "reviewer").brief).toContain("The manager settled it, citing");
  expect(managersAsks(project).at(-1).results).toEqual(Array(4).fill(expect.stringContaining("not a whole")));
  expect(await queueOf(project)).toMatchObject([{ id: "q2", kind: "question", text: "Question 2?" }]);

  await project.pipeline("answer", "q2", "Dates are ISO.");
  project.file(3);
  await project.drain();
  expect(project.landed()).toHaveLength(3);
  expect(await project.pipeline("log")).toContain('citing the answer on #2 to "Question 2?": Dates are ISO.');
  expect(project.events("entry.closed").filter(({ answer }) => answer)).toHaveLength(1);
  expect(JSON.stringify(managersAsks(project).at(-1).request.messages)).toContain("Question 1?");

  project.configure({ manager: { rulings: ["RULING.md"] } });
  expect(await project.run(["run", "--until-idle"])).toMatchObject({
    exitCode: 2,
    stderr: expect.stringMatching(/manager.rulings.*RULING.md/),
  });
});

test("the maintainer talks to it in its window, and it has its tools and none of a person's", async () => {
  const spec = (status) =>
    `# Cart\n\nStatus: ${status}\n\n## Behaviours\n\n- CART-1 [MISSING] - Adds. Acceptance: it adds.\n\n## Build order\n\n- Step 1 - Add\n  - behaviours: CART-1\n  - tests: test/add.sh\n`;
  const forbidden = ["answer", "approve", "land", "resume", "retry", "bash", "read"];
  const calls = {
    "Look around.": [
      ["status", {}],
      ["next", {}],
      ["check", { item: "#2" }],
      ["look", { path: "src/greet.sh" }],
    ],
    "Steer.": [
      ["start", { item: "3" }],
      ["point", { milestone: "V2" }],
      ["tell", { worker: "coder-1", text: "Mind the commas." }],
      ["bug", { title: "Greets twice", seen: "Two.", expected: "One." }],
    ],
    "Overstep.": [
      ["start", { item: "4" }],
      ["draft", { path: "specs/cart.md", text: spec("approved") }],
      ["draft", { path: "specs/../README.md", text: spec("draft") }],
      ...forbidden.map((name) => [name, { item: "2" }]),
    ],
    "Draft.": [["draft", { path: "specs/cart.md", text: spec("draft") }]],
  };
  const project = await makeGitHubProject({
    profile: { roles, tracker: { poll: "100ms" } },
    script: managing(
      (ask) => once(ask, ...(calls[ask.text] ?? [])),
      (ask) => (ask.text === ask.brief ? inquiring(ask) : { text: "I will." }),
    ),
  });
  const { github } = project;
  github.addIssue({ title: "STRANGE title", body: "STRANGE body", user: "STRANGE-name" });
  github.addIssue({ title: "Export" });
  github.addComment(2, "STRANGE comment", "STRANGE-name");
  await project.pipeline("up");
  await expect.poll(() => queueOf(project)).toMatchObject([{ kind: "triage" }, { kind: "question" }]);
  await project.call("pause");
  github.addIssue({ title: "Import", milestone: github.addMilestone("v2").title });
  github.addIssue({ title: "Held" });
  await expect.poll(() => project.item(4)).toBeDefined();
  await project.call("stop", { item: "4" });

  const say = async (text) => {
    await untilIdle(project, "manager");
    project.tmux("send-keys", "-t", "pipeline-shop:manager", text, "Enter");
    const replied = () => project.asks.find((ask) => ask.text === text && ask.step === 1);
    await expect.poll(replied).toBeDefined();
    return replied().results;
  };
  const containing = (...texts) => texts.map((text) => expect.stringContaining(text));
  expect(await say("Look around.")).toEqual(containing("Question 2?", "Import", "Export", "echo hello"));
  expect(await say("Steer.")).toEqual(containing("#3 goes first", "v2 goes first", "delivered", "filed as #5"));
  expect(turnsOf(project, "coder-1").at(-1)).toMatch(/not the maintainer's word[^]*Mind the commas/);
  expect(await say("Overstep.")).toEqual(
    containing("only what is queued", "Only the maintainer", "Expected a path", ...forbidden.map(() => "not found")),
  );

  await say("Draft.");
  await expect.poll(async () => (await queueOf(project))[2]).toMatchObject({ kind: "approval" });
  expect(project.git("-C", project.remote, "show", "pipeline/draft-specs-cart:specs/cart.md")).toContain(": draft");
  expect(github.issues).toHaveLength(5);
  await project.pipeline("answer", (await queueOf(project))[2].id, "1");
  await expect.poll(() => github.issues.at(-1).title).toBe("Add");
  expect(JSON.stringify(project.asks)).not.toContain("STRANGE");
});

test("it advises on a stop, acts only if allowed and only once, and leaves a person's hold alone", async () => {
  const reason = "The test wants the word right.";
  const project = await makeProject({
    profile: { roles, run: { retries: 0 } },
    script: managing(
      (ask) =>
        [
          { calls: [["check", { item: ask.item }]] },
          { calls: [["recommend", { item: ask.item, action: ask.item === "2" ? "resume" : "steer", reason }]] },
        ][ask.step] ?? { text: "Done." },
      (ask) =>
        ask.role === "coder" && (ask.item === "2" || (ask.item === "1" && !ask.text.includes(reason)))
          ? { calls: [feature(ask.item, `wrong${ask.round}; echo said wrong >&2`), done()] }
          : honest(ask),
    ),
  });
  project.file(1);
  await project.drain();
  expect(JSON.parse(managersAsks(project)[1].results[0]).printed).toContain("said wrong");
  expect(await project.item(1)).toMatchObject({ status: "stopped" });
  expect(await queueOf(project)).toMatchObject([{ kind: "stop", text: expect.stringContaining(`steer. ${reason}`) }]);

  project.configure({ manager: { acts: true } });
  await project.pipeline("retry", "1");
  project.file(2);
  project.file(3);
  await project.pipeline("start", "3", "--through", "code");
  await project.drain();
  expect(project.landed()).toEqual(["Issue 1 (#1)"]);
  expect(project.events("item.retried").flatMap(({ by, item }) => (by ? [item] : []))).toEqual(["1", "2"]);
  expect(await project.item(2)).toMatchObject({ status: "stopped" });
  expect(managersAsks(project).map(({ item }) => item)).not.toContain("3");
});

test("it falls back to its next model, outlives a killed supervisor, and its death passes a question on", async () => {
  const held = Promise.withResolvers();
  const project = await makeProject({
    ...ruled,
    profile: { ...ruled.profile, roles: { manager: ["scripted/coder", "scripted/spare"] } },
    script: managing(
      async (ask) => {
        await (ask.item === "1" ? held.promise : new Promise(() => {}));
        return once(ask, settle(ask, "Use CSV.", ruling));
      },
      (ask) => (ask.role === "manager" ? { status: 400, text: "no such model" } : inquiring(ask)),
    ),
  });
  project.file(1);
  await project.pipeline("up");
  await expect.poll(() => managersAsks(project)).toHaveLength(1);
  expect(await project.status()).toMatchObject({ queue: [], items: [{ status: "waiting" }] });
  const { pid } = paneOf(project, "manager");

  process.kill((await project.status()).supervisor.pid, "SIGKILL");
  await expect.poll(project.status).toMatchObject({ supervisor: null });
  expect(await project.status()).toMatchObject({ queue: [{ id: "q1" }], items: [{ status: "asking" }] });
  held.resolve();
  await expect.poll(() => JSON.stringify(project.log("manager"))).toContain('"name":"settle"');
  await project.pipeline("up");
  await expect.poll(() => project.events("manager.settled").length + passes(project).length).toBe(1);
  expect(passes(project)).toEqual([]);
  expect(turnsOf(project, "manager")).toHaveLength(1);
  expect(paneOf(project, "manager").pid).toBe(pid);

  project.file(2);
  await expect.poll(() => managersAsks(project).at(-1).item).toBe("2");
  process.kill(pid, "SIGKILL");
  await expect.poll(() => queueOf(project)).toMatchObject([{ text: "Question 2?" }]);
});

test("when it is silent, failing or at its cap, the person gets the question and the run ends", {
  tags: "slow",
}, async () => {
  const replies = {
    1: () => new Promise(() => {}),
    2: () => ({ status: 400, text: "no such model" }),
    3: () => ({ calls: [["status", {}]] }),
  };
  const project = await makeProject({
    profile: { roles, budget: { worker_usd: 0.05 } },
    script: managing(({ item }) => replies[item]()),
  });
  for (const id of [1, 2, 3, 4]) {
    project.configure(id === 1 ? { watchdog: { silence: "4s" } } : {});
    project.file(id);
    await project.drain();
  }
  expect((await queueOf(project)).map(({ item }) => item)).toEqual(["1", "2", "3", "4"]);
  expect(passes(project)).toEqual([
    "took too long",
    expect.stringContaining("no such model"),
    expect.stringContaining("its cap for today is reached"),
    expect.stringContaining("its cap for today is reached"),
  ]);
  expect(managersAsks(project).filter(({ item }) => item > 2)).toHaveLength(3);
  expect(await project.pipeline("spend")).toMatch(/^WORKER.*\n(coder.*\n)*manager +\$0\.06/m);
});

test("a manager that does not get its message is replaced", async () => {
  const project = await makeProject({ profile: { roles, watchdog: { ring: "500ms" } }, script: () => ({}) });
  await project.pipeline("up");
  await untilIdle(project, "manager");
  project.tmux("select-pane", "-d", "-t", "pipeline-shop:manager");
  await expect(project.call("tell", { worker: "manager", text: "Hello?" })).rejects.toThrow("not delivered");
  await expect.poll(() => project.events("manager.hired")).toHaveLength(2);
  expect(await project.pipeline("log")).toContain("is closed, since it did not get a message");
});

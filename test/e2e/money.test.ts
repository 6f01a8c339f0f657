import { expect, test } from "vitest";
import { makeProject } from "../support/project.ts";
import { bash, coding, done, feature, honest } from "../support/scripts.ts";

const callsTo = (project, model) => project.asks.filter((ask) => ask.model === model);
const withSpare = { coder: ["big", "scripted/spare"] };
const tiers = { big: "scripted/coder" };

test("the daily cap holds across workers with no supervisor, parks the work, and a raise carries it on", async () => {
  const supervisorIsDead = Promise.withResolvers();
  let raised = false;
  const project = await makeProject({
    script: coding((ask) => (raised ? honest(ask) : supervisorIsDead.promise.then(() => ({ calls: [bash("true")] })))),
    profile: { run: { coders: 2 }, budget: { daily_usd: 0.2, item_turns: 3 } },
  });
  for (const id of [1, 2, 3]) project.file(id);
  const supervisor = project.run(["run"]);
  await expect.poll(() => project.asks.length).toBe(2);
  supervisor.kill("SIGKILL");
  await supervisor;
  supervisorIsDead.resolve();
  for (const name of ["coder-1", "coder-2"])
    await expect.poll(() => project.log(name).at(-1).data?.kind).toBe("settled");
  // Ten calls reach the cap, and the other worker may have had one in flight.
  const made = project.asks.length;
  expect([10, 11]).toContain(made);

  await project.drain();
  const { items, queue, spend } = await project.status();
  expect(project.asks).toHaveLength(made);
  expect(spend.todayUsd).toBeCloseTo(made * 0.02);
  expect(items.map(({ status }) => status)).toEqual(["waiting", "waiting", "queued"]);
  for (const { reason } of items) expect(reason).toContain("resume --raise-cap");
  expect(queue.filter(({ kind }) => kind === "budget")).toHaveLength(1);
  expect(queue.some(({ text }) => text.includes("over its budget"))).toBe(true);

  raised = true;
  await project.pipeline("resume", "--raise-cap", "1");
  await project.drain();
  expect(project.landed()).toHaveLength(3);
  expect(project.events("assignment.opened").filter(({ job }) => job.role === "coder")).toHaveLength(3);
});

test("at its cap a worker hands its work to the next model, an unpriced one is bounded by turns, and then the queue asks", async () => {
  let allowed = false;
  const project = await makeProject({
    script: coding(({ step, model }) => ({
      calls: [allowed ? done() : step === 0 && model === "coder" ? feature(1) : bash("cat src/f1.sh")],
    })),
    profile: { tiers, roles: withSpare, budget: { worker_usd: 0.06, unpriced_turns: 2 } },
  });
  const cost = { input: 10, output: 100 };
  const pi = { headers: { "x-api-key": "passed-through" } };
  project.configure({
    providers: { scripted: { pi, models: [{ id: "coder", cost }, { id: "reviewer", cost }, { id: "spare" }] } },
  });
  project.file(1);
  await project.drain();

  expect([callsTo(project, "coder").length, callsTo(project, "spare").length]).toEqual([3, 2]);
  expect(callsTo(project, "spare")[1]).toMatchObject({
    results: ["echo right\n"],
    brief: expect.stringContaining("You are taking over"),
    key: "passed-through",
  });
  expect((await project.status()).queue).toMatchObject([
    { kind: "budget", item: "1", text: expect.stringMatching(/cap of \$0.06[^]*has no price/) },
  ]);
  expect(await project.pipeline("spend")).toContain("2 unpriced");
  expect(await project.pipeline("status")).toMatch(/#1 .*\$0\.\d\d\+/);

  allowed = true;
  await project.pipeline("retry", "1");
  await project.drain();
  expect(project.git("-C", project.remote, "log", "-1", "--format=%B", "integration")).toContain(
    "Agent: coder-3 (scripted/coder)",
  );
});

import { chmodSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { makeProject, scratchFolder, writeFiles } from "../support/project.ts";
import { honest } from "../support/scripts.ts";

const refusal = (status, type, message, headers) => ({
  status,
  headers,
  body: JSON.stringify({ type: "error", error: { type, message } }),
});
const overloaded = refusal(529, "overloaded_error", "Overloaded");
const limited = refusal(429, "rate_limit_error", "This would exceed 50 requests per minute.", { "retry-after": "2" });
const spent = refusal(400, "invalid_request_error", "Your credit balance is too low to access the Anthropic API.");

test("twelve issues land by themselves through a night of a provider's faults", { tags: ["slow"] }, async () => {
  const programs = scratchFolder();
  writeFiles(programs, { notified: "" });
  const warnings = () => readFileSync(join(programs, "notified"), "utf8").match(/\w+ is failing/g) ?? [];
  // What the first calls of each of these meet.
  const faults = {
    "4 coder": [limited, limited],
    "5 reviewer": [limited],
    "6 coder": [{ breaks: "cut" }, { breaks: "error" }],
    "7 reviewer": [{ breaks: "cut" }],
    "9 coder": [spent],
  };
  const [notBefore, early] = [{}, []];
  const script = (ask) => {
    const call = `${ask.item} ${ask.model}`;
    if (Date.now() < notBefore[call]) early.push(call);
    // The reviewer has no other model. It is down for every item, as one good reply would end the outage.
    if (ask.model === "reviewer" && warnings().length === 0) return { ...honest(ask), ...overloaded };
    const fault = faults[call]?.shift();
    if (fault === limited) notBefore[call] = Date.now() + 2000;
    return { ...honest(ask), ...fault };
  };
  // This stands in for a login manager, which a test machine need not have.
  const holds = join(programs, "holds");
  for (const name of ["systemd-inhibit", "caffeinate"]) {
    writeFiles(programs, { [name]: `#!/bin/sh\necho held >>${holds}; cat; echo released >>${holds}\n` });
    chmodSync(join(programs, name), 0o755);
  }
  const project = await makeProject({
    script,
    env: { PATH: `${programs}:${process.env.PATH}` },
    profile: {
      roles: { coder: ["scripted/coder", "scripted/spare"] },
      run: { coders: 2 },
      watchdog: { backoff: "20ms" },
      notify: { command: `cat >>${programs}/notified` },
    },
  });
  for (let id = 1; id <= 12; id++) project.file(id);
  await project.drain();

  const { queue, spend } = await project.status();
  expect(project.landed()).toHaveLength(12);
  expect(queue).toEqual([]);
  expect(Object.values(faults).flat()).toEqual([]);
  expect(early).toEqual([]);
  expect(project.events("item.moved").filter(({ spends }) => spends)).toEqual([]);
  expect(project.asks.findLast(({ role }) => role === "coder").model).toBe("spare");
  const billed = Object.values(project.model.bill()).map(({ input, output }) => (input * 10 + output * 100) / 1e6);
  expect(spend.todayUsd).toBeCloseTo(
    billed.reduce((sum, usd) => sum + usd),
    6,
  );
  expect(warnings()).toEqual(["reviewer is failing"]);
  expect(await project.pipeline("log", "--last", "1000")).toMatch(/reviewer is failing: 529[^]*reviewer works again/);
  expect(readFileSync(holds, "utf8")).toMatch(/^(held\nreleased\n)+$/);
});

import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { stringify } from "smol-toml";
import { expect, test } from "vitest";
import { loadProfile } from "../../../src/profile/load.ts";
import { scratchFolder } from "../../support/project.ts";

const least = '[roles]\ncoder = ["a/b"]\nreviewer = ["a/b"]\n[checks]\ntest = "true"\n';

function load(text) {
  const file = join(scratchFolder(), "pipeline.toml");
  writeFileSync(file, text);
  return loadProfile(file);
}

test("a test command and the roles are enough", () => {
  const { steps, run, project } = load(least);
  expect(steps.map(({ name }) => name)).toEqual(["code", "checks", "review", "land", "close"]);
  expect([run.auto_land, run.retries, project.base]).toEqual([false, 2, "integration"]);
});

test("a byte-order mark, CRLF and capital keys change nothing", () => {
  const text = `\uFEFF${least}Timeout = "90S"\n[RUN]\nCoders = 3\n`.replaceAll("\n", "\r\n");
  expect(load(text)).toMatchObject({ checks: { timeout: 90_000 }, run: { coders: 3 } });
});

test.each([
  [`${least}[run]\ncoders = "two"`, ': run.coders: expected a number, but found "two"'],
  [`${least}[run]\nauto_land = "yes"`, ': run.auto_land: expected true or false, but found "yes"'],
  [`${least}timeout = 30`, ": checks.timeout: expected a duration"],
  [`${least}[run]\nauto_lnad = true`, ': run.auto_lnad: unknown key; did you mean "auto_land"?'],
  [`${least}on = "ci"`, ': checks.on: "ci" needs tracker.kind'],
  [`${least}on = "ci"\n[run]\nci = false\n[tracker]\nkind = "github"\nrepo = "a/b"`, ': checks.on: "ci" needs CI'],
  [`${least}[budgte]`, ': budgte: unknown key; did you mean "budget"?'],
  [`${least}daily_usd = 3`, ': checks.daily_usd: unknown key; did you mean "budget.daily_usd"?'],
  [`${least}[project]\npreset = "fat"`, ": project.preset: expected one of lean"],
  [least.replace('test = "true"', ""), ": checks.test: is missing; expected a string"],
  [least.replace("a/b", "sonnet"), ': roles.coder[0]: expected "<provider>/<model>"'],
  [least.replace(/reviewer.*/, ""), ": roles.reviewer: is missing"],
  [`${least}setup = npm ci`, ":6: "],
  [`${least}setup\u00a0= "npm ci"`, ":6: A no-break space"],
])("mistake %# names the file, the place and what was expected", (text, message) => {
  expect(() => load(text)).toThrow(`pipeline.toml${message}`);
});

const step = (kind, more = {}) => ({ name: kind, kind, ...more });
const [agent, checks, review, land, close] = ["agent", "checks", "review", "land", "close"].map((kind) => step(kind));
const rest = [checks, review, land, close];
const script = step("script", { run: "true", timeout: "1m" });

test("a step list may pass outputs on, loop with a cap, and run a script after landing", () => {
  const steps = [
    { ...agent, output: "notes", on_fail: "agent", retries: 1 },
    checks,
    review,
    land,
    { ...script, inputs: ["notes"] },
    close,
  ];
  expect(load(least + stringify({ steps })).steps.map(({ on_ok }) => on_ok)).toEqual([
    "checks",
    "review",
    "land",
    "script",
    "close",
    "",
  ]);
});

test.each([
  ['leads to the unknown step "nope"', [{ ...agent, on_ok: "nope" }, ...rest]],
  ["is the name of two steps", [agent, agent, ...rest]],
  ['"script" can never be reached', [{ ...agent, on_ok: "checks" }, script, ...rest]],
  ["can loop without a cap", [agent, { ...checks, on_fail: "agent" }, review, land, close]],
  ["is a script without a timeout", [agent, step("script", { run: "true" }), ...rest]],
  ["is a script with nothing to run", [agent, step("script", { timeout: "1m" }), ...rest]],
  ["takes no run or timeout", [{ ...agent, run: "true" }, ...rest]],
  ["takes no output", [agent, { ...checks, output: "x" }, review, land, close]],
  ["which no earlier step writes", [{ ...agent, inputs: ["x"] }, { ...script, output: "x" }, ...rest]],
  ["leads nowhere", [agent, checks, review, land]],
  ["can be reached without landing", [agent, checks, review, close]],
  ["comes after the landing", [agent, checks, review, land, { ...agent, name: "more" }, close]],
  ["a review needs green checks first", [agent, review, checks, land, close]],
  ['"land" can be reached unchecked', [agent, checks, land, close]],
  ['"land" can be reached unchecked', [agent, checks, { ...review, on_fail: "land" }, land, close]],
  ['"land" can be reached unchecked', [agent, checks, review, { ...agent, name: "polish" }, land, close]],
  ['has the unknown prompt "nope"', [{ ...agent, prompt: "nope" }, ...rest]],
])("step list %# is refused: %s", (message, steps) => {
  expect(() => load(least + stringify({ steps }))).toThrow(message);
});

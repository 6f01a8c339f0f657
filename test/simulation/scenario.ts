import * as fc from "fast-check";
import { lean, profileOf } from "../support/profile.ts";

/** What can go wrong, each with its odds at every opportunity. A history turns on some of them. */
const faults = {
  crash: 0.015,
  ask: 0.12,
  silence: 0.08,
  hungTool: 0.05,
  failingTool: 0.3,
  prose: 0.25,
  providerError: 0.2,
  providerDown: 0.08,
  death: 0.1,
  fullContext: 0.1,
  spending: 0.5,
  lostRing: 0.5,
  noStart: 0.2,
  noChange: 0.2,
  residue: 0.3,
  notReady: 0.35,
  red: 0.3,
  holds: 0.4,
  redGate: 0.35,
  redBase: 0.5,
  conflict: 0.3,
  patchShifts: 0.4,
  lostRace: 0.4,
  outage: 0.25,
  brokenEffect: 0.04,
  shortage: 0.2,
  outsidePush: 0.3,
  defaultMoves: 0.2,
  meddling: 0.7,
  withdrawal: 0.15,
  firstTry: 1,
  stuckWindow: 0.2,
  telling: 0.5,
  rival: 0.25,
  foreignPush: 0.1,
  redCi: 0.4,
  remark: 0.2,
  closedPull: 0.1,
  mergeByHand: 0.2,
  refusedMerge: 0.3,
  redBuild: 0.4,
  leak: 0.3,
  issueEdit: 0.3,
  newCheck: 0.2,
  reusedNumber: 0.5,
  baseSetBack: 0.3,
  absentIssue: 0.3,
  sameRed: 0.8,
  sameCommand: 0.2,
};

const back = { on_fail: "code", retries: "shared" };
const flows = {
  lean,
  split: [
    { name: "triage", kind: "agent", role: "planner", writes: false, output: "triage" },
    { name: "split", kind: "split", inputs: ["triage"] },
  ].concat(lean),
  long: [
    { name: "plan", kind: "agent", role: "planner", writes: false, output: "plan" },
    { name: "agree", kind: "manual", inputs: ["plan"] },
    { name: "code", kind: "agent", ...back },
    { name: "sync", kind: "sync", ...back },
    { name: "checks", kind: "checks", ...back },
    { name: "skim", kind: "review", role: "skimmer", ...back },
    { name: "script", kind: "script", run: "true", timeout: "1m", ...back },
    { name: "review", kind: "review", ...back },
    { name: "land", kind: "land", on_fail: "code", retries: 2 },
    { name: "close", kind: "close" },
  ],
};

const features = ["github", "wiki", "specs", "manager", "releases", "schedules", "notify", "ntfy"];

const issues = fc.record({
  minute: fc.nat(8),
  milestone: fc.constantFrom(null, "1", "2"),
  after: fc.subarray(["1", "2", "3"], { maxLength: 2 }),
  files: fc.subarray(["src/a.js", "src/b.js", "src/**", "docs/a.md"], { maxLength: 2 }),
});

/** All that decides a history. fast-check shrinks it to the fewest issues and faults that still fail. */
export const scenarios = fc.record({
  seed: fc.noShrink(fc.noBias(fc.integer())),
  issues: fc.array(issues, { minLength: 1, maxLength: 5 }),
  faults: fc.subarray(Object.keys(faults)),
  flow: fc.constantFrom("lean", "lean", "lean", "long", "split"),
  features: fc.subarray(features),
  coders: fc.integer({ min: 1, max: 3 }),
  autoLand: fc.boolean(),
  land: fc.constantFrom("push", "push", "candidate", "pull-request"),
  fleet: fc.record({
    stack: fc.constantFrom(true, true, false),
    strict_files: fc.boolean(),
    workers: fc.constantFrom(9, 9, 2),
  }),
  slots: fc.constantFrom({}, { code: 2, review: 1 }, { code: 1, review: 3 }),
  checks: fc.constantFrom({ slots: 1 }, { slots: 1, test_only: "some" }, { slots: 3, test_only: "some" }),
  shadow: fc.boolean(),
  fallback: fc.boolean(),
  tiers: fc.boolean(),
  escalate: fc.constantFrom([], ["far/strong"], ["far/strong", "near/strongest"]),
  maxWorkers: fc.constantFrom(9, 1, 2),
  dailyUsd: fc.constantFrom(25, 3),
  tokensPerHour: fc.constantFrom(1e9, 15_000),
});

/** Scenarios with every feature on, in which the first try of each kind of effect fails. */
export const everythingFailsOnce = [
  ["push", "split"],
  ["candidate", "long"],
  ["pull-request", "lean"],
].map(([land, flow], seed) => ({
  seed,
  issues: Array.from({ length: 4 }, () => ({ minute: 0 })),
  faults: ["firstTry", "redCi", "redBuild"],
  flow,
  features,
  land,
  coders: 3,
  autoLand: true,
  fleet: { workers: 9 },
  slots: {},
  tiers: true,
}));

/** Scenarios for what a few random ones may not reach. */
export const pointed = [
  { faults: ["redGate"], land: "candidate" },
  { faults: ["redBuild", "defaultMoves", "baseSetBack"], features: ["releases"] },
  { faults: ["telling", "stuckWindow", "lostRing", "meddling"] },
  ...[1, 2].map((seed) => ({
    seed,
    faults: ["redGate", "crash", "lostRace"],
    checks: { slots: 3, test_only: "some" },
  })),
  ...[1, 2, 3].map((seed) => ({ seed, faults: ["ask"], features: ["manager"], flow: "long" })),
  { faults: ["issueEdit", "newCheck", "reusedNumber"], autoLand: false },
  { faults: ["baseSetBack", "absentIssue"] },
  { faults: ["rival"], features: ["github"] },
  ...[
    { faults: ["firstTry", "redCi"], fleet: { workers: 9, strict_files: true } },
    { faults: ["redCi", "redGate", "crash", "outage"] },
    { faults: ["redCi"], land: "pull-request", features: ["github", "ci"] },
    ...[1, 2, 3].map((seed) => ({
      seed,
      faults: ["notReady", "holds"],
      autoLand: false,
      issues: [{ minute: 0 }, { minute: 1, after: ["1"] }, { minute: 2, after: ["1"] }],
    })),
  ].map((own) => ({ features: ["ci"], checks: { on: "ci", slots: 3, test_only: "some" }, ...own })),
  { faults: ["red", "sameRed", "sameCommand", "spending", "crash"], escalate: ["far/strong", "near/strongest"] },
].map((own) => ({ ...everythingFailsOnce[0], features: [], flow: "lean", ...own }));

export function profileFor(scenario, parts) {
  const { flow, coders, autoLand, land, fleet, slots, shadow, fallback, tiers } = scenario;
  const { maxWorkers, dailyUsd, tokensPerHour } = scenario;
  const models = fallback ? ["far/big", "near/free"] : ["far/big"];
  const roles = [
    "coder",
    "reviewer",
    "planner",
    "skimmer",
    shadow && "shadow",
    scenario.features.includes("manager") && "manager",
  ].filter(Boolean);
  return profileOf({
    ...Object.assign({}, ...parts.map(({ settings }) => settings)),
    notify: Object.assign({}, ...parts.map(({ settings }) => settings?.notify)),
    roles: Object.fromEntries(roles.map((role) => [role, models])),
    tiers: tiers ? { big: "far/big", small: "near/free" } : {},
    providers: { far: { max_workers: maxWorkers } },
    run: { coders, auto_land: autoLand, land, escalate: scenario.escalate, ...fleet },
    checks: { test: "true", slots: 1, ...scenario.checks },
    gate: { on: "idle" },
    budget: { worker_usd: 2, daily_usd: dailyUsd, tokens_per_hour: tokensPerHour, unpriced_turns: 8, item_usd: 4 },
    steps: flows[flow].map((step) => (slots[step.name] ? { ...step, slots: slots[step.name] } : step)),
  });
}

/** Every random choice of a history, from its seed. */
export function diceFor(scenario) {
  let word = scenario.seed;
  const roll = () => {
    word = (Math.imul(word, 1664525) + 1013904223) >>> 0;
    return (Math.imul(word ^ (word >>> 15), 0x2c1b3c6d) >>> 0) / 2 ** 32;
  };
  const on = new Set(scenario.faults);
  return {
    chance: (odds) => roll() < odds,
    upTo: (most) => 1 + Math.floor(roll() * most),
    pick: (list) => list[Math.floor(roll() * list.length)],
    strikes: (fault) => on.has(fault) && roll() < faults[fault],
    // A first try fails at most once for each kind of effect, so that fault can stay on.
    calm() {
      for (const fault of on) if (fault !== "firstTry") on.delete(fault);
    },
  };
}

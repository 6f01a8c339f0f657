import type { Step } from "./steps.ts";

/** Everything that makes a step list unsafe or unable to finish, in words. */
export function flowProblems(steps: Step[]): string[] {
  const shape = steps.flatMap((step) => shapeProblems(step, steps));
  if (shape.length > 0) return shape;
  const reached = reach(steps, steps.slice(0, 1), edges);
  return [
    ...steps.filter((step) => !reached.has(step)).map((step) => `"${step.name}" can never be reached`),
    ...uncappedLoop(steps),
    ...steps.flatMap((step) => unwrittenInputs(step, steps)),
    ...unprovenLandings(steps),
  ];
}

function shapeProblems(step: Step, steps: Step[]): string[] {
  const unknown = edges(step).filter((name) => name && !steps.some((other) => other.name === name));
  const problems = [
    steps.find((other) => other.name === step.name) !== step && "is the name of two steps",
    ...unknown.map((name) => `leads to the unknown step "${name}"`),
    step.kind !== "close" && !step.on_ok && 'leads nowhere: end the list with a step of kind "close"',
    step.kind === "script" && !step.run && "is a script with nothing to run: set run",
    step.kind === "script" && !step.timeout && 'is a script without a timeout: set one, such as timeout = "10m"',
    step.kind !== "script" && (step.run ?? step.timeout) && "is not a script, so it takes no run or timeout",
    step.lenses.length > 0 && step.kind !== "review" && "is not a review, so it takes no lenses",
    step.lenses.includes("shadow") && 'has a lens named "shadow", which is the shadow reviewer\'s name',
    (step.result || step.post) && step.kind !== "agent" && "is not an agent step, so it takes no result or post",
    step.kind === "split" && step.inputs.length !== 1 && "is a split, which takes one input: a result with children",
    step.output && step.kind !== "agent" && step.kind !== "script" && "returns nothing, so it takes no output",
  ];
  return problems.filter(Boolean).map((problem) => `"${step.name}" ${problem}`);
}

function edges({ kind, on_ok, on_fail }: Step): string[] {
  if (kind === "close") return [];
  return on_fail ? [on_ok, on_fail] : [on_ok];
}

function reach(steps: Step[], from: Step[], next: (step: Step) => string[]): Set<Step> {
  const reached = new Set(from);
  for (const step of reached) for (const other of named(steps, next(step))) reached.add(other);
  return reached;
}

const named = (steps: Step[], names: string[]): Step[] => steps.filter((step) => names.includes(step.name));

function uncappedLoop(steps: Step[]): string[] {
  const free = (step: Step): string[] => edges(step).slice(0, step.retries === undefined ? 2 : 1);
  const looping = steps.filter((step) => reach(steps, named(steps, free(step)), free).has(step));
  if (looping.length === 0) return [];
  return [`${looping.map((step) => `"${step.name}"`).join(", ")} can loop without a cap: set retries beside on_fail`];
}

function unwrittenInputs(step: Step, steps: Step[]): string[] {
  const written = (input: string): boolean =>
    steps.some((writer) => writer.output === input && reach(steps, named(steps, [writer.on_ok]), edges).has(step));
  return step.inputs
    .filter((input) => !written(input))
    .map((input) => `"${step.name}" takes the input "${input}", which no earlier step writes`);
}

/** Finds paths that land without checks and review. A step that can change the code makes both necessary again. */
function unprovenLandings(steps: Step[]): string[] {
  type Proof = "none" | "checked" | "reviewed" | "landed";
  const problems = new Set<string>();
  const seen = new Set<string>();
  const walk = (name: string | undefined, proof: Proof): void => {
    const step = steps.find((other) => other.name === name);
    if (!step || seen.has(`${name} ${proof}`)) return;
    seen.add(`${name} ${proof}`);
    const before = steps.slice(0, steps.indexOf(step));
    const lastReview = steps.findLast((other) => other.kind === "review");
    if (step.kind === "close") {
      if (proof !== "landed") problems.add(`"${name}" can be reached without landing`);
      return;
    }
    if (proof === "landed" && step.kind !== "script" && step.kind !== "manual") {
      problems.add(`"${name}" comes after the landing, where only a script, an approval or the close may`);
    } else if (step.kind === "land") {
      const listed = before.some((other) => other.kind === "checks") && lastReview && before.includes(lastReview);
      if (proof !== "reviewed" || !listed)
        problems.add(`"${name}" can be reached unchecked: checks and then the last review must pass first`);
    } else if (step.kind === "review" && proof === "none") {
      problems.add(`"${name}" can be reached unchecked: a review needs green checks first`);
    }
    const voids = step.writes || step.kind === "sync";
    const gained = { checks: "checked", review: step === lastReview ? "reviewed" : "checked", land: "landed" };
    walk(step.on_ok, voids ? "none" : ((gained[step.kind as keyof typeof gained] as Proof | undefined) ?? proof));
    walk(step.on_fail, voids || step.kind in gained ? "none" : proof);
  };
  walk(steps[0]?.name, "none");
  return [...problems];
}

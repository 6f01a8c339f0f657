import { isNothing } from "./lines.ts";
import type { Spec, SpecStep } from "./parse.ts";

const MOST_BEHAVIOURS = 5;

/** Why a spec cannot be filed, each with its fix. A spec with no steps yet is judged on its behaviours alone. */
export function problemsIn(spec: Spec): string[] {
  return [...spec.unread, ...behaviourProblems(spec), ...(spec.steps.length ? orderProblems(spec) : [])];
}

function behaviourProblems({ behaviours }: Spec): string[] {
  if (!behaviours.length)
    return ['it has no behaviours; under "## Behaviours", add: - `ID-1` [MISSING] — text. Acceptance: …'];
  return [
    ...repeated(behaviours).map((id) => `behaviour ${id} is defined more than once; give each its own id`),
    ...behaviours
      .filter(({ acceptance }) => isNothing(acceptance))
      .map(({ id }) => `behaviour ${id} has no acceptance; add "Acceptance:" and how to tell that it works`),
  ];
}

function orderProblems({ behaviours, steps }: Spec): string[] {
  const known = new Set(behaviours.map(({ id }) => id));
  const places = new Map(steps.map(({ id }, place) => [id, place]));
  const uses = Map.groupBy(
    steps.flatMap((step) => step.behaviours.map((behaviour) => ({ behaviour, step: step.id }))),
    ({ behaviour }) => behaviour,
  );
  const problems = repeated(steps).map((id) => `step ${id} is defined more than once; give each its own number`);
  for (const [place, step] of steps.entries())
    problems.push(...stepProblems(step, place, known, places).map((problem) => `step ${step.id} ${problem}`));
  for (const id of new Set(behaviours.filter(({ built }) => !built).map((behaviour) => behaviour.id))) {
    const holders = uses.get(id)?.map(({ step }) => step) ?? [];
    if (!holders.length) problems.push(`behaviour ${id} is in no step; add it to one, or tag it [BUILT]`);
    if (holders.length > 1) problems.push(`behaviour ${id} is in steps ${holders.join(" and ")}; keep it in one`);
  }
  const issues = steps.flatMap(({ issue }) => (issue ? [{ id: issue }] : []));
  return [...problems, ...repeated(issues).map((id) => `issue #${id} is on more than one step; keep it on one`)];
}

function stepProblems(step: SpecStep, place: number, known: Set<string>, places: Map<string, number>): string[] {
  const problems: string[] = [];
  const count = step.behaviours.length;
  if (!step.title) problems.push("has no title; add one after its number");
  if (!count) problems.push('has no behaviours; add "Behaviours:" and their ids');
  if (count > MOST_BEHAVIOURS)
    problems.push(`has ${count} behaviours; split it into steps of at most ${MOST_BEHAVIOURS}`);
  if (!step.tests.length) problems.push('has no tests; add "Tests:" and the files that will prove it');
  if (step.size === "L") problems.push("is size L; split it into steps of size S or M");
  for (const id of step.behaviours)
    if (!known.has(id)) problems.push(`names the unknown behaviour ${id}; correct the id, or define it`);
  for (const id of step.after) {
    const other = places.get(id);
    if (other === undefined)
      problems.push(`depends on the unknown step "${id}"; list earlier steps by number, or write "none"`);
    else if (id === step.id) problems.push('depends on itself; name an earlier step, or write "none"');
    else if (other > place)
      problems.push(`depends on step ${id}, which comes later; reorder them, or drop the dependency`);
  }
  return problems;
}

const repeated = (things: { id: string }[]): string[] =>
  [...Map.groupBy(things, ({ id }) => id.toLowerCase()).values()].flatMap(([first, second]) =>
    first && second ? [first.id] : [],
  );

import { isFull } from "../budget.ts";
import type { Choice } from "../entry.ts";
import { filesTaken } from "../items/files.ts";
import { assignmentsOf, providerOf, underWay, workerState } from "../lookup.ts";
import type { State } from "../state.ts";
import type { Job, Worker } from "../worker.ts";
import { escalateAtCap } from "../workers/escalation.ts";
import { modelFor, type Obstacle } from "../workers/models.ts";
import { type At, type Decision, raise, start } from "../world.ts";
import { waitsForSlot, whyNothingStarts } from "./moves.ts";
import { freeTree } from "./trees.ts";

/** The role, and the task, of a second reviewer whose verdict binds nothing. */
export const shadow = "shadow";

/** Keeps one task of a step at work: assigns it, has its tree prepared, and resumes it after a question or a cap. */
export function assignTask(at: At, task: string): Decision {
  const { world, item, step } = at;
  const assignment = assignmentsOf(world.state, item).find((open) => open.task === task);
  if (assignment && !assignment.prepared)
    return start({ kind: "prepare", item: item.id, assignment: assignment.id, tree: assignment.tree });
  if (assignment && !assignment.parked) return [];
  const waits =
    whyNothingStarts(world) ?? world.outOfMoney ?? noSlot(at) ?? (step.writes ? filesTaken(world, item) : undefined);
  if (waits) return waits;
  if (assignment)
    return providerIsFull(at, assignment.model) ?? [{ type: "assignment.resumed", assignment: assignment.id }];

  const escalation = step.writes && escalateAtCap(world, item, task);
  if (escalation) return escalation;
  const { model, reasons } = modelFor(world, item, step.role, task);
  if (!model) return noModel(at, task, reasons);
  return providerIsFull(at, model) ?? [{ type: "assignment.opened", job: jobFor(at, task, model) }];
}

function noSlot({ world: { active, profile }, item, step }: At): string | undefined {
  const rivals: string[] = [];
  for (const { item: id, writes, step: name } of active)
    if (id !== item.id && (step.writes ? writes : name === step.name) && !rivals.includes(id)) rivals.push(id);
  if (rivals.length >= (step.slots ?? profile.run.coders)) return `${waitsForSlot} ${step.role}`;
  const { workers = Infinity } = profile.run;
  if (active.length >= workers) return `waits for one of the ${workers} workers that may run at once`;
}

function providerIsFull({ world: { active, profile } }: At, model: string): string | undefined {
  const provider = providerOf(model);
  const most = profile.providers[provider]?.max_workers ?? Infinity;
  if (active.filter((other) => providerOf(other.model) === provider).length >= most)
    return `waits for ${provider}, which takes ${most} at a time`;
}

/** Only an item that used up the list itself asks. Those behind it wait on the same answer, and an outage needs none. */
function noModel({ world, item, step }: At, task: string, obstacles: Obstacle[]): Decision {
  const reasons = obstacles.map(({ text }) => text);
  const isUntried = !item.stepRun.handovers && obstacles.every(({ passing }) => passing);
  const awaitsOutage = obstacles.some(({ model, passing }) => passing && world.state.outages[model]);
  if (isUntried || awaitsOutage || task === shadow) return `waits for a model: ${reasons.join("; ")}`;
  const text = `No model is left for the ${step.role}.\n${reasons.map((reason) => `- ${reason}`).join("\n")}`;
  const choices: Choice[] = [
    { label: "retry, with a fresh allowance", action: "retry" },
    { label: "abandon", action: "abandon" },
  ];
  return raise({ type: "no-model", kind: "budget", item: item.id, text, choices, role: step.role, task: task });
}

function jobFor({ world: { state, profile }, item, step }: At, task: string, model: string): Job {
  const { role, writes } = step;
  const reviews = step.kind === "review";
  const free = Object.values(state.workers).filter(
    (worker) =>
      worker.role === role &&
      worker.model === model &&
      worker.writes === writes &&
      isFree(state, worker) &&
      !isFull(profile, worker, 0.75),
  );
  const sameMilestone = (worker: Worker): boolean =>
    state.items[worker.item ?? ""]?.issue.milestone === item.issue.milestone;
  const own = free.find((worker) => worker.item === item.id && worker.task === task);
  const knowsIt =
    free.find(({ name }) => item.spend[name]) ?? free.find((worker) => item.declared.after.includes(worker.item ?? ""));
  const worker = own ?? (writes ? (knowsIt ?? free.find(sameMilestone)) : undefined);
  return {
    item: item.id,
    step: step.name,
    seat: task,
    role,
    model,
    worker: worker?.name ?? `${role}-${(state.numbers[role] ?? 0) + 1}`,
    expects: reviews ? "verdict" : "done",
    tree: writes ? item.treeName : freeTree(state, "review"),
    writes,
    sha: reviews ? (item.tree?.change?.head ?? null) : null,
  };
}

function isFree(state: State, worker: Worker): boolean {
  const closing = underWay(state, "close").some((effect) => effect.worker === worker.name);
  return (
    !worker.assignment &&
    !worker.dismissed &&
    !worker.unreachable &&
    !closing &&
    workerState(state, worker) !== "exited"
  );
}

import type { Event } from "../events.ts";
import { get, isHandled, workerState } from "../lookup.ts";
import { isFull, overWorkerCap } from "../money.ts";
import { shadow } from "../steps/seats.ts";
import { scout } from "../tiers.ts";
import { lasting } from "../usage.ts";
import type { Assignment, Worker } from "../worker.ts";
import { firstOf, type Rule, raise, start, type World } from "../world.ts";
import { afterError } from "./errors.ts";
import { end, handOver, nudge } from "./nudges.ts";

const mostRestarts = 2;
const mostHandovers = 8;
const failuresInARow = 3;
const restartDelay = 1000;
/** How long a person who interrupted a worker has to say something, before the pipeline does. */
const personsTurn = 120_000;

/** Sees to it that every assignment ends: by its worker's own tool call, or by a rule here. */
export const watchAssignments: Rule = (world) =>
  firstOf(Object.values(world.state.assignments), (assignment) => watch(world, assignment));

function watch(world: World, assignment: Assignment): Event[] {
  const { state } = world;
  const worker = get(state.workers, assignment.worker);
  const flag = Object.values(state.queue).find(
    (entry) => entry.kind === "worker" && entry.assignment === assignment.id,
  );
  if (flag) return worker.unreachable ? [] : [{ type: "entry.closed", entry: flag.id }];
  if (assignment.parked || isHandled(state, worker)) return [];
  if (worker.unreachable) return unreachable(assignment);
  if (worker.exit) return dead(world, assignment, worker);
  if (!assignment.prepared) return [];
  if (worker.busy) return busy(world, assignment, worker);
  return workerState(state, worker) === "idle" ? idle(world, assignment, worker) : [];
}

function busy({ profile, due }: World, assignment: Assignment, worker: Worker): Event[] {
  const { name, tools, failing, activeAt } = worker;
  if (failing && failing.count >= failuresInARow && !failing.steered) {
    return nudge(assignment, "steer", `${failing.name} failed ${failing.count} times in a row`);
  }
  const [tool] = tools;
  const limit = tool ? profile.watchdog.tool : profile.watchdog.silence;
  if (!due((tool?.at ?? activeAt) + limit)) return [];
  const reason = tool
    ? `${name} has been in ${tool.name} for ${lasting(limit)}`
    : `${name} has been silent for ${lasting(limit)}`;
  if (!tool && !assignment.nudges.silent) return nudge(assignment, "silent", reason);
  return (
    outOfRestarts(assignment, reason) ?? [
      ...nudge(assignment, "restart", reason),
      ...start({ kind: "close", worker: name }),
    ]
  );
}

function idle(world: World, assignment: Assignment, worker: Worker): Event[] {
  const { state, profile, backedOff } = world;
  const item = get(state.items, assignment.item);
  const capped = overWorkerCap(profile, item, worker);
  if (capped) return handOver(assignment, capped);
  if (isFull(profile, worker)) {
    const hopeless = (item.stepRun.handovers ?? 0) >= mostHandovers;
    return hopeless
      ? end(assignment, { kind: "stopped", reason: `${mostHandovers} workers in a row filled their context` })
      : handOver(assignment, "filled its context");
  }
  const reason = world.outOfMoney;
  if (reason) return [{ type: "assignment.parked", assignment: assignment.id, reason }];

  if (assignment.interrupted) return nudge(assignment, "carry-on", "its turn was cut off");
  if (worker.error) return afterError(world, assignment, worker.error, worker.activeAt);
  if (worker.aborted && !backedOff(worker.activeAt + personsTurn)) return [];
  const idled = `${worker.name} went idle without calling ${assignment.expects}`;
  return assignment.nudges.remind
    ? end(assignment, { kind: "unfinished", reason: idled })
    : nudge(assignment, "remind", idled);
}

function dead({ backedOff, waits }: World, assignment: Assignment, worker: Worker): Event[] {
  const reason = `${worker.name} ${worker.exit}`;
  waits.set(assignment.item, `${reason}; it will be restarted`);
  return (
    outOfRestarts(assignment, reason) ??
    (backedOff(worker.activeAt + restartDelay) ? nudge(assignment, "restart", reason) : [])
  );
}

function outOfRestarts(assignment: Assignment, reason: string): Event[] | undefined {
  if ((assignment.nudges.restart ?? 0) >= mostRestarts)
    return end(assignment, { kind: "stopped", reason: `${reason}, after ${mostRestarts} restarts` });
}

function unreachable(assignment: Assignment): Event[] {
  const { id, item, worker, seat } = assignment;
  if (seat === shadow || seat === scout) return end(assignment, { kind: "stopped", reason: "message not delivered" });
  const text = `${worker}: message not delivered. It may be showing a dialog: look with \`pipeline attach ${worker}\`.`;
  const choices = [{ label: "retry with a new worker", action: "retry" as const }];
  return raise({ kind: "worker", item, text, choices, assignment: id });
}

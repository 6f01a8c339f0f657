import { hour, isFull, overWorkerCap } from "../budget.ts";
import { deadline, hasLasted } from "../deadlines.ts";
import type { Event } from "../events.ts";
import { get, isHandled, workerState } from "../lookup.ts";
import { shadow } from "../steps/assign.ts";
import { lasting } from "../usage.ts";
import type { Assignment, Worker } from "../worker.ts";
import { assistantsOf, close, firstOf, type Rule, raise, start, type World } from "../world.ts";
import { escalate } from "./escalation.ts";
import { afterError, contextFilled, fallBack } from "./model-errors.ts";
import { usableModels } from "./models.ts";
import { end, handOver, nudge } from "./nudges.ts";
import { awaitsProvider } from "./outages.ts";
import { repeatedCommand } from "./progress.ts";
import { scout } from "./tiers.ts";

const mostRestarts = 2;

const failuresInARow = 3;
const restartDelay = 1000;
/** An assistant is restarted for ever, so more slowly. */
const assistantRestartDelay = 30_000;
/** How long a person who interrupted a worker has to say something, before the pipeline does. */
const personsTurn = 120_000;

/** Sees to it that every assignment ends, by its worker's own call or by a rule here, and that assistants keep working. */
export const watchWorkers: Rule = (world) =>
  firstOf(Object.values(world.state.workers), (worker) => {
    const assignment = world.state.assignments[worker.assignment ?? ""];
    if (assignment) return watchAssignment(world, assignment, worker);
    return worker.item ? [] : watchAssistant(world, worker);
  });

/** Why a busy worker seems to have hung, if it does. */
export function hung(world: World, { tools: [tool], activeAt }: Worker): string | undefined {
  const { watchdog } = world.profile;
  const [since, limit] = tool ? [tool.at, watchdog.tool] : [activeAt, watchdog.silence];
  if (hasLasted(world, since, limit)) return `has been ${tool ? `in ${tool.name}` : "silent"} for ${lasting(limit)}`;
}

function watchAssistant(world: World, worker: Worker): Event[] {
  if (worker.dismissed || isHandled(world.state, worker)) return [];
  if (!worker.exit) return replacement(world, worker);
  return world.due(worker.activeAt + assistantRestartDelay)
    ? [{ type: "worker.exited", worker: worker.name, exit: null }]
    : [];
}

/** Dismisses an assistant that cannot go on. One whose only model fails is kept, and its conversation with it. */
export function replacement(world: World, worker: Worker): Event[] {
  const { name, role, model, error } = worker;
  const assistant = assistantsOf(world).find((one) => one.role === role);
  const dismiss = (reason: string, restsUntil?: number): Event[] => [
    { type: "worker.dismissed", worker: name, reason, restsUntil },
  ];
  const hasOther = assistant && usableModels(world, assistant).some((other) => other !== model);
  const rest = hasOther ? world.now + hour / 4 : undefined;
  if (worker.busy) {
    const reason = hung(world, worker);
    return reason ? dismiss(reason, rest) : [];
  }
  if (worker.unreachable) return dismiss("did not get a message");
  if (!assistant?.models(world.profile).includes(model)) return dismiss("is no longer in the profile");
  if (isFull(world.profile, worker)) return dismiss("filled its context");
  return error && rest ? dismiss(`failed: ${error.text}`, rest) : [];
}

function watchAssignment(world: World, assignment: Assignment, worker: Worker): Event[] {
  const { state } = world;
  const flag = Object.values(state.queue).find(
    (entry) => entry.type === "unreachable" && entry.assignment === assignment.id,
  );
  if (flag) return worker.unreachable ? [] : close(flag);
  if (assignment.parked || isHandled(state, worker) || worker.closeError) return [];
  if (worker.unreachable) return unreachable(assignment);
  if (worker.exit) return dead(world, assignment, worker);
  if (!assignment.prepared) return [];
  const repeated = assignment.writes && repeatedCommand(assignment);
  if (repeated) return goesNowhere(world, assignment, repeated);
  if (worker.busy) return busy(world, assignment, worker);
  const handover = fallBack(world, assignment);
  return handover.length === 0 && workerState(state, worker) === "idle" ? idle(world, assignment, worker) : handover;
}

/** Either way its worker is dismissed, which ends the turn. */
function goesNowhere(world: World, assignment: Assignment, how: string): Event[] {
  const item = get(world.state.items, assignment.item);
  const escalation = escalate(world, item, assignment.task, `it ${how}`);
  if (!escalation) return [{ type: "item.stopped", item: item.id, reason: `${assignment.worker} ${how}` }];
  return [...handOver(assignment, how), ...escalation];
}

function busy(world: World, assignment: Assignment, worker: Worker): Event[] {
  const { name, tools, failing } = worker;
  if (failing && failing.count >= failuresInARow && !failing.steered) {
    return nudge(assignment, "steer", `${failing.name} failed ${failing.count} times in a row`);
  }
  const how = hung(world, worker);
  if (!how) return [];
  const reason = `${name} ${how}`;
  if (tools.length === 0 && !assignment.nudges.silent) return nudge(assignment, "silent", reason);
  const closing = start({ kind: "close", worker: name, keep: true });
  return outOfRestarts(assignment, reason) ?? [...nudge(assignment, "restart", reason), ...closing];
}

function idle(world: World, assignment: Assignment, worker: Worker): Event[] {
  const { state, profile, backedOff } = world;
  const item = get(state.items, assignment.item);
  const capped = overWorkerCap(profile, item, worker);
  if (capped) return handOver(assignment, capped);
  if (isFull(profile, worker)) return contextFilled(world, assignment);
  const reason = world.outOfMoney;
  if (reason) return [{ type: "assignment.parked", assignment: assignment.id, reason }];

  if (awaitsProvider(world, worker)) return [];
  if (assignment.interrupted) return nudge(assignment, "carry-on", "its turn was cut off");
  if (worker.error) return afterError(world, assignment, worker, worker.error);
  if (worker.aborted && !backedOff(deadline(world, worker.activeAt, personsTurn))) return [];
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
  const { id, item, worker, task } = assignment;
  if (task === shadow || task === scout) return end(assignment, { kind: "stopped", reason: "message not delivered" });
  const text = `${worker}: message not delivered. It may be showing a dialog: look with \`pipeline attach ${worker}\`.`;
  const choices = [{ label: "retry with a new worker", action: "retry" as const }];
  return raise({ type: "unreachable", kind: "worker", item, text, choices, assignment: id });
}

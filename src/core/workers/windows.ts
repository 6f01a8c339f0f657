import { hasLasted } from "../deadlines.ts";
import type { Event } from "../events.ts";
import { attempt } from "../failures.ts";
import { get, isHandled, workerState } from "../lookup.ts";
import type { Worker } from "../worker.ts";
import { firstOf, type Rule, start, type World } from "../world.ts";
import { unreadTells } from "./state.ts";
import { hung } from "./watchdog.ts";

/** Opens a window for each worker that has a message waiting, and closes those that are no longer of use. */
export const manageWindows: Rule = (world) =>
  firstOf(Object.values(world.state.workers), (worker) => manage(world, worker));

function manage(world: World, worker: Worker): Event[] {
  const { state } = world;
  if (isHandled(state, worker)) return [];
  if (worker.closeError) return [{ type: "worker.abandoned", worker: worker.name }];
  if (isFinished(world, worker)) return retire(world, worker);
  // An assistant keeps its window, for a person to talk to.
  const wanted = worker.item ? workerState(state, worker) === "starting" : !worker.exit;
  return !worker.window && wanted ? start({ kind: "open", worker: worker.name }) : [];
}

function isFinished(world: World, worker: Worker): boolean {
  const { state, profile } = world;
  if (worker.assignment) return false;
  if (worker.dismissed) return true;
  if (!worker.item) return false;
  if (workerState(state, worker) === "busy") return worker.busy && hung(world, worker) !== undefined;
  // A coder can take another item. Any other worker serves one.
  if (!worker.writes && get(state.items, worker.item).status === "closed") return true;
  return hasLasted(world, worker.activeAt, profile.watchdog.park);
}

/** A message may still be read until the process has ended, so only then is it known which ones were not. */
function retire(world: World, worker: Worker): Event[] {
  const [unread] = unreadTells(world.state, worker);
  if (unread && !worker.window) return [{ type: "message.returned", message: unread.id }];
  return attempt(world, { kind: "close", worker: worker.name, keep: unread && true });
}

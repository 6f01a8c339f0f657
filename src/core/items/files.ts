import type { Item } from "../item.ts";
import { entryOfType, get, stepOf } from "../lookup.ts";
import { type World, whyNotLand } from "../world.ts";
import { prerequisites } from "./dependencies.ts";

/** The paths and globs that an item is known to touch: by its issue, by a step's result, and by its work so far. */
export const knownFiles = (item: Item): string[] => [...saidFiles(item), ...(item.tree?.change?.files ?? [])];

function saidFiles(item: Item): string[] {
  const planned = Object.values(item.outputs).flatMap((output) => (output as { files?: unknown } | null)?.files ?? []);
  return [...item.declared.files, ...planned.filter((file) => typeof file === "string")];
}

const filesOf = ({ profile }: Pick<World, "profile">, item: Item): string[] =>
  profile.run.strict_files && saidFiles(item).length === 0 ? ["**"] : knownFiles(item);

/** Conservative: a glob stands for everything that starts as it does, and a path for all that is under it. */
export function overlap(ours: string[], theirs: string[]): boolean {
  const stem = (file: string): string => {
    const path = file.toLowerCase().replace(/^\.?\/|^\.$/, "");
    const wild = path.search(/[*?[{(!]/);
    return wild !== -1 ? path.slice(0, wild) : path && path.replace(/\/?$/, "/");
  };
  // Once sorted, all that start with a stem come straight after it.
  const stems = [ours, theirs].flatMap((files, side) => files.map((file) => ({ start: stem(file), side })));
  let outer: (typeof stems)[number] | undefined;
  for (const next of stems.sort((a, b) => (a.start < b.start ? -1 : Number(a.start > b.start)))) {
    if (!outer || !next.start.startsWith(outer.start)) outer = next;
    else if (next.side !== outer.side) return true;
  }
  return false;
}

/**
 * Why a writer cannot start on an item's files now. An item that holds its files waits only for a writer that is at
 * work, which always ends, so no two items wait on each other. One that must wait keeps its place against those
 * behind it, so none starves.
 */
export function filesTaken(world: World, item: Item): string | undefined {
  const { state, inLine } = world;
  const ours = filesOf(world, item);
  if (ours.length === 0) return;
  const writing = world.active.filter(({ writes }) => writes).map((job) => get(state.items, job.item));
  const related = (other: Item): boolean =>
    prerequisites(state, item).includes(other) || prerequisites(state, other).includes(item);
  const canGoOn = (other: Item): boolean =>
    other.holdsFiles && !other.stepRun.results.check?.baseRed && !isKeptFromLanding(world, other);
  const holds = (other: Item): boolean => canGoOn(other) && prerequisites(state, other).every(canGoOn);
  const clashes = (other: Item): boolean => other !== item && overlap(ours, filesOf(world, other));
  const isAhead = (other: Item): boolean => clashes(other) && !related(other);
  const rival =
    writing.find(clashes) ??
    (holds(item) ? undefined : (world.holding.find((other) => holds(other) && isAhead(other)) ?? inLine.find(isAhead)));
  if (rival) inLine.push(item);
  return rival && `waits for #${rival.id} (files)`;
}

/** An item that a red base keeps from landing gives up its files, since the change that mends the base may need them. */
const isKeptFromLanding = (world: World, item: Item): boolean =>
  (whyNotLand(world, item) ?? (item.stepRun.joined && entryOfType(world.state, "red-base"))) !== undefined &&
  stepOf(world.profile, item)?.kind === "land";

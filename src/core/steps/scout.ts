import { hasIssue } from "../item.ts";
import { assignmentsOf, underWay } from "../lookup.ts";
import { modelFor } from "../workers/models.ts";
import { scout, scouting } from "../workers/tiers.ts";
import { type At, type Decision, start } from "../world.ts";
import { assignTask } from "./assign.ts";
import { waitsForSlot } from "./moves.ts";

/** Assigns an agent step. With a small tier, an item's files are found before its first writer is chosen. */
export function locateThenAssign(at: At): Decision {
  const { world, item, step } = at;
  if (assignmentsOf(world.state, item).some(({ task }) => task === scout)) return assignScout(at);
  const writer = assignTask(at, step.name);
  const opens = typeof writer !== "string" && writer[0]?.type === "assignment.opened";
  if (!opens || !step.writes || !world.profile.tiers.small || item.tree || !hasIssue(item)) return writer;

  const { located } = item;
  if (!located) return noSlotToSearch(at) ?? start({ kind: "locate", item: item.id });
  if (located.files.length > 0 || located.named || !modelFor(world, item, "scout", scout).model) return writer;
  const scouted = assignScout(at);
  return typeof scouted === "string" ? writer : scouted;
}

const assignScout = (at: At): Decision => assignTask({ ...at, step: scouting(at.step) }, scout);

/** An item whose files are being found is about to take a slot. If it were not counted, the whole backlog would start. */
function noSlotToSearch({ world: { state, profile, active }, step }: At): string | undefined {
  const searches = underWay(state, "locate");
  const assigned = active.filter(({ writes, task }) => writes || task === scout);
  if (searches.length + assigned.length >= (step.slots ?? profile.run.coders)) return `${waitsForSlot} ${step.role}`;
}

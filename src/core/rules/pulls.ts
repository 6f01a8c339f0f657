import type { Item } from "../item.ts";
import { landsByPull } from "../pull.ts";
import { type At, type Decision, stop, stopForPush } from "../steps/moves.ts";
import { start, type World } from "../world.ts";

/** Gives an item that has started its draft, whichever step it is at. */
export function openDraft({ world, item, step }: At): Decision | undefined {
  // An item may be split, or dropped, before anything is written.
  if (!item.tree && !step.writes) return;
  if (!landsByPull(world.profile, item) || item.pull || item.landed || item.status !== "running") return;
  const { seed, publish } = item.stepRun.results;
  const sha = item.published ?? seed?.sha;
  if (!sha) return start({ kind: "seed", item: item.id });
  return start(publish ? { kind: "draft", item: item.id } : { kind: "publish", item: item.id, sha });
}

/** Acts on what people have done to an item's pull request, even while the item is stopped or asking. */
export function followPull({ profile: { steps } }: World, item: Item): Decision | undefined {
  const { pull, id, status } = item;
  if (!pull) return;
  const place = steps.findIndex(({ name }) => name === item.step);
  const landing = steps.findIndex(({ kind }) => kind === "land");
  if (pull.state === "merged") {
    const next = steps[landing]?.on_ok as string;
    return place <= landing ? [{ type: "item.moved", item: id, step: next }] : undefined;
  }
  if (status === "stopped") return;
  if (pull.state === "closed")
    return stop({ item }, `pull request #${pull.number} was closed without a merge. The work is kept: retry to go on.`);
  if (pull.foreign) return stopForPush({ item }, pull.foreign);

  const remarks = pull.remarks.filter((remark) => !item.told.includes(remark.id));
  if (remarks.length === 0 || place !== landing) return;
  const text = remarks.map((remark) => remark.text).join("\n\n");
  const coder = steps.slice(0, landing).findLast(({ kind, writes }) => kind === "agent" && writes) ?? steps[0];
  const note = { kind: "remarks" as const, text, tells: remarks.map((remark) => remark.id) };
  return [{ type: "item.moved", item: id, step: coder?.name as string, note }];
}

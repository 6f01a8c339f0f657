import type { Event } from "../../core/events.ts";
import { codeBase, codeHead } from "../../core/evidence.ts";
import { hasIssue, type Item } from "../../core/item.ts";
import { itemOf } from "../../core/lookup.ts";
import type { State } from "../../core/state.ts";
import { stopForPush, stopFromOutside } from "../../core/steps/moves.ts";
import { type At, type Decision, type FeatureRules, type Said, start, type World } from "../../core/world.ts";
import { schemas } from "./events.ts";
import { beforeQueue, mergePull } from "./merge.ts";
import { reducers } from "./state.ts";

export const rules: FeatureRules = {
  ...reducers,
  schemas,
  interrupt: followPull,
  beforeStep: openDraft,
  beforeLanding: (at, change) => (landsByPull(at) ? beforeQueue(at, change) : undefined),
  landsAlone: (world, item) => landsByPull({ world, item }),
  land: (at, tree) => (landsByPull(at) ? mergePull(at, codeHead(tree) as string, codeBase(tree)) : undefined),

  describe(event, state) {
    if (event.type === "pull.seen") return describePull(event, state);
    if (event.type === "ci.overdue")
      return [event.item, `goes on without ${event.names.join(", ")}, which ran on the base but did not report here`];
    if (event.type === "effect.done" && event.kind === "merge" && event.result.refusal)
      return [itemOf(state.effects[event.effect]), event.result.refusal];
  },
};

/**
 * A merge of the default branch is always pushed, since a squash would lose its second parent. A tree that holds
 * files from outside the repository needs no pull request until its change has code.
 */
const landsByPull = ({ world, item }: Pick<At, "world" | "item">): boolean =>
  world.profile.run.land === "pull-request" && hasIssue(item) && item.tree?.code?.head !== null;

function describePull({ item, pull }: Event<"pull.seen">, state: State): Said {
  const before = state.items[item]?.pull;
  if (pull.state !== before?.state) return [item, `pull request #${pull.number} is ${pull.state}: ${pull.url}`];
  const { ci } = pull;
  if (ci && ci.state !== "none" && (ci.state !== before.ci?.state || ci.sha !== before.ci?.sha))
    return [item, `CI is ${ci.state} on ${ci.sha.slice(0, 7)}: ${ci.names.join(", ")}`];
}

/** Opens a draft pull request for an item that has started, whichever step it is at. */
function openDraft(at: At): Decision | undefined {
  const { world, item, step } = at;
  // Before anything is written, an item may be split or dropped, or turn out to change no code.
  if (!item.tree && (!step.writes || world.features.some((one) => one.addsOutsideFiles?.(world.profile)))) return;
  if (!landsByPull(at) || item.pull || item.landed || item.status !== "running") return;
  const { seed, publish } = item.stepRun.results;
  const sha = item.published ?? seed?.sha;
  if (!sha) return start({ kind: "seed", item: item.id });
  return start(publish ? { kind: "draft", item: item.id } : { kind: "publish", item: item.id, sha });
}

/** Acts on what people have done to an item's pull request, even while the item is stopped or asking. */
function followPull({ profile: { steps } }: World, item: Item): Decision | undefined {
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
    return stopFromOutside(
      { item },
      `pull request #${pull.number} was closed without a merge. The work is kept: retry to go on.`,
    );
  if (pull.foreign) return stopForPush({ item }, pull.foreign);

  const remarks = pull.remarks.filter((remark) => !item.passedOn.includes(remark.id));
  // The branch of a pull request in the merge queue cannot be pushed to.
  if (remarks.length === 0 || place !== landing || pull.hold === "queue") return;
  const text = remarks.map((remark) => remark.text).join("\n\n");
  const coder = steps.slice(0, landing).findLast(({ kind, writes }) => kind === "agent" && writes) ?? steps[0];
  const note = { kind: "remarks" as const, text, tells: remarks.map((remark) => remark.id) };
  return [{ type: "item.moved", item: id, step: coder?.name as string, note }];
}

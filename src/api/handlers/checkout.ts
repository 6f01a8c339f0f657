import type { Tree } from "../../core/evidence.ts";
import { issueKey, issueTextOf } from "../../core/inputs.ts";
import { hasIssue, hasLandedBefore, type Item } from "../../core/item.ts";
import { assignmentsOf, beingPushed, firstStep, underWay } from "../../core/lookup.ts";
import { readyVerdict } from "../../core/steps/review.ts";
import { Refusal } from "../../errors.ts";
import { rebase, squash } from "../../git/changes.ts";
import { checkoutPath, editsIn, makeCheckout, summaryOfEdits } from "../../git/checkouts.ts";
import { collect } from "../../git/item-tree.ts";
import { commitMessage } from "../../git/message.ts";
import type { Step } from "../../profile/steps.ts";
import { outsideFilesOf } from "../../project.ts";
import { type Host, supervisorOf } from "../host.ts";
import { itemNamed } from "../named.ts";
import { standing } from "./items.ts";

export async function checkout(host: Host, item: Item): Promise<{ outcome: string; path: string }> {
  const { project } = supervisorOf(host).context;
  const head = item.tree?.change?.head;
  if (!head) throw new Refusal(`#${item.id} has no change yet.`);
  const warning = await makeCheckout(project, item.id, head);
  const next = item.landed ? "" : ` After an edit there, \`pipeline amend ${item.id}\` takes it.`;
  return { outcome: warning ?? `#${item.id} is set up and ready to run.${next}`, path: checkoutPath(project, item.id) };
}

/** Puts the edits in an item's checkout on its present change, and sends that to the checks. */
export async function amend(host: Host, id: string): Promise<{ outcome: string }> {
  const { project } = supervisorOf(host).context;
  const kept = `Your edits stay in ${checkoutPath(project, id)}`;
  const item = amendable(host, id, kept);
  const { edits, taken } = await editsIn(project, id);
  const noEdits = `Nothing to amend: there are no new edits in ${checkoutPath(project, id)}`;
  if (!edits.change) throw new Refusal(noEdits);

  // A coder that was stopped may have left work in its own tree.
  const known = item.tree as Tree;
  const before = await collect(project, item, known, known.base);
  const { tree: edited, conflict } = await rebase(project, edits, before.change?.head ?? before.base);
  if (conflict)
    throw new Refusal(`#${id} has changed since its checkout, and conflicts with it.\n${conflict}\n${kept}`);
  if (!edited.change) throw new Refusal(noEdits);
  const change = await squash(project.mirror, before.base, edited.change.head, commitMessage(project, item));
  if (!change) throw new Refusal(`That would undo all of #${id}. To drop it, stop it and close its issue. ${kept}`);
  const tree = (await outsideFilesOf(project)?.withCode(project.mirror, { ...before, change })) ?? {
    ...before,
    change,
  };

  const edit = { files: edits.change.files, summary: await summaryOfEdits(project.mirror, edits) };

  const now = amendable(host, id, kept);
  if (now.tree?.change?.head !== known.change?.head || isBeingRewritten(host, id))
    throw new Refusal(`#${id} has just moved on. Amend it again. ${kept}`);
  const isReviewed = hasPassedReview(host, { ...now, tree: before });
  const { name: step } = firstStep(host.profile, "checks");
  const reviewedFor = isReviewed ? issueKey(issueTextOf(now)) : null;
  host.append([{ type: "item.amended", item: id, tree, step, reviewedFor, edit }]);
  taken();
  const review = isReviewed ? "with no new review" : "and then reviewed, since the change under them had not passed";
  return { outcome: `#${id} has your edits, and is checked again ${review}` };
}

function amendable(host: Host, id: string, kept: string): Item {
  const item = itemNamed(host, id);
  const isOver = item.landed || item.status === "closed" || beingPushed(host.state).includes(id);
  if (isOver) throw new Refusal(`It is too late to amend: ${standing(host, item)}. ${kept}`);
  if (!hasIssue(item) || !item.tree?.change) throw new Refusal(`#${id} has no change of a coder's to amend.`);
  if (!item.issue.open) throw new Refusal(`The issue of #${id} is closed. Open it again first. ${kept}`);
  if (assignmentsOf(host.state, item).some(({ writes, parked }) => writes && !parked))
    throw new Refusal(`A coder is at work on #${id}. Wait for it, or \`pipeline stop ${id}\` first. ${kept}`);
  return item;
}

/** The result of such an effect would take the place of the amended change. */
const isBeingRewritten = ({ state }: Host, id: string): boolean =>
  underWay(state, "prepare", "collect", "sync").some(({ item }) => item === id);

function hasPassedReview({ profile: { steps } }: Host, item: Item): boolean {
  const landing = steps.findIndex(({ kind }) => kind === "land");
  const review = steps.slice(0, landing).findLast(({ kind }) => kind === "review") as Step;
  return hasLandedBefore(item) || readyVerdict(item, review);
}

import type { Entry } from "../../core/entry.ts";
import type { Event } from "../../core/events.ts";
import type { Item } from "../../core/item.ts";
import { baseName, beingPushed, entriesOf, entryOfType, get } from "../../core/lookup.ts";
import { gateEffects, isScheduled, joinedAt, membersOf } from "../../core/train/members.ts";
import { whyNotLand } from "../../core/world.ts";
import { Mistake, Refusal } from "../../errors.ts";
import { fileIssue } from "../../tracker/filing.ts";
import { type Handlers, type Host, supervisorOf } from "../host.ts";
import { itemNamed } from "../named.ts";
import { detailOf } from "../outputs/detail.ts";
import { itemView, mayRetry, maySendBack, redBaseOf } from "../outputs/item.ts";

export const itemHandlers: Handlers<"add" | "start" | "stop" | "retry" | "send-back" | "land" | "evidence"> = {
  add: async (host, draft) => ({ id: (await fileIssue(host, draft)).id }),

  start(host, { item: id, through }, caller) {
    const steps = host.profile.steps.map(({ name }) => name);
    if (through && !steps.includes(through))
      throw new Mistake(`There is no step "${through}". There are: ${steps.join(", ")}.`);
    const item = itemNamed(host, id);
    if (caller.kind === "assistant" && (item.status !== "queued" || item.through))
      throw new Refusal(`The ${caller.role} starts only what is queued and not held, and ${standing(host, item)}.`);
    const underWay = item.status === "running" || item.status === "asking";
    if (underWay && !through) throw new Refusal(`${standing(host, item)}.`);
    if (through && item.status !== "closed" && steps.indexOf(through) < steps.indexOf(item.step ?? ""))
      throw new Refusal(`#${id} is past ${through} already.`);
    refuseIfWithdrawn(item);
    const again: Event[] = item.status === "queued" || underWay ? [] : [{ type: "item.retried", item: id }];
    host.append([...again, { type: "item.picked", item: id, through }]);
    return { outcome: `#${id} goes first${through ? `, and is held after ${through}` : ""}` };
  },

  stop(host, { item: id }) {
    const item = steerable(host, itemNamed(host, id));
    const reason = `stopped by you; \`pipeline start ${id}\` carries on`;
    if (item.status !== "stopped") host.append([{ type: "item.stopped", item: id, reason, by: "person" }]);
    return { outcome: `#${id} is stopped, and its work is kept` };
  },

  retry: (host, { item }) => retry(host, itemNamed(host, item)),
  "send-back": (host, { item, note }) => sendBack(host, itemNamed(host, item), note),

  evidence(host, { item: id }) {
    const item = itemNamed(host, id);
    landEntry(host, item);
    return detailOf(host, item);
  },

  async land(host, { item: id, head }) {
    const item = itemNamed(host, id);
    const entry = landEntry(host, item);
    if (head && head !== item.tree?.change?.head)
      throw new Refusal(`#${id} has changed since you looked at it. Look again.`);
    host.append([{ type: "entry.closed", entry: entry.id, approved: true }]);
    const after = await supervisorOf(host).until((state) => {
      const now = get(state.items, id);
      const hasLeft = now.landed || now.status !== "running" || now.step !== item.step;
      const isFlagged = Boolean(now.stepRun.flag) && now.stepRun.flag !== item.stepRun.flag;
      return (hasLeft || isFlagged || now.stepRun.failure || hasToWait(host, now)) && now;
    });
    if (joinedAt(after) && isScheduled(host.profile))
      return { outcome: `#${id} is in the candidate, and lands after a green gate` };
    if (!after.landed && after.stepRun.flag) throw new Refusal(`Not landed yet: #${id} ${after.stepRun.flag}`);
    if (!after.landed)
      throw new Refusal(`Not landed. ${standing(host, after)}${after.note ? `\n\n${after.note.text}` : ""}`);
    return { outcome: `#${id} landed on ${baseName(host)} as ${after.landed.sha.slice(0, 10)}` };
  },
};

/** Whether an item that has been approved waits for something that may take hours. */
function hasToWait(host: Host, item: Item): boolean {
  const { state, profile } = host;
  if (whyNotLand(host, item)) return true;
  const isStuck = !state.train.round || gateEffects.some((kind) => state.failures[kind]);
  const isAboard = membersOf(state).includes(item);
  if (joinedAt(item) !== undefined) return isScheduled(profile) || !isAboard || (isStuck && !state.landing);
  return Boolean(item.stepRun.results.check?.baseRed && entryOfType(state, "red-base"));
}

export function retry(host: Host, item: Item): { outcome: string } {
  if (!mayRetry(host, item)) throw new Refusal(`Nothing to retry: ${standing(host, item)}.`);
  const redBase = redBaseOf(host, item);
  if (redBase) {
    host.append([{ type: "entry.closed", entry: redBase.id }]);
    return { outcome: `#${item.id} is checked again` };
  }
  refuseIfWithdrawn(item);
  host.append([{ type: "item.retried", item: item.id }]);
  return { outcome: `#${item.id} carries on${item.step ? ` at ${item.step}` : ""}` };
}

export function sendBack(host: Host, item: Item, text: string, by?: string): { outcome: string } {
  steerable(host, item);
  if (!maySendBack(item)) throw new Refusal(`Nothing to send back: ${standing(host, item)}.`);
  refuseIfWithdrawn(item);
  const { steps } = host.profile;
  const sofar = steps.slice(0, steps.findIndex(({ name }) => name === item.step) + 1);
  const step = sofar.findLast(({ kind }) => kind === "agent") ?? steps[0];
  host.append([{ type: "item.retried", item: item.id, step: step?.name, note: { kind: by ?? "person", text }, by }]);
  return { outcome: `#${item.id} goes back to ${step?.name}` };
}

function landEntry(host: Host, item: Item): Entry {
  const entry = entriesOf(host.state, item).find(({ kind }) => kind === "land");
  if (!entry) throw new Refusal(`Not ready to land: ${standing(host, item)}.`);
  return entry;
}

function steerable(host: Host, item: Item): Item {
  if (item.status === "closed") throw new Refusal(`${standing(host, item)}.`);
  if (beingPushed(host.state).includes(item.id))
    throw new Refusal(`#${item.id} is being pushed, and that cannot be called back.`);
  return item;
}

function refuseIfWithdrawn({ id, issue, landed, status, origin }: Item): void {
  if (origin === "revert" && status === "closed") throw new Refusal(`#${id} is over.`);
  if (origin === "merge" && status === "closed")
    throw new Refusal(`#${id} is over. A new commit on the default branch brings a new merge.`);
  if (!issue.open && (!landed || status === "closed"))
    throw new Refusal(`The issue of #${id} is closed. Open it again first.`);
}

export function standing(host: Host, item: Item): string {
  const { id, status, step, reason } = itemView(host, item);
  return `#${id} is ${status}${step && status !== "closed" ? ` at ${step}` : ""}${reason ? ` (${reason})` : ""}`;
}

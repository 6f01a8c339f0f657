import type { Entry } from "../../core/entry.ts";
import type { Item } from "../../core/item.ts";
import { baseName, entriesOf, messagesTo, workerState } from "../../core/lookup.ts";
import { isWithManager } from "../../core/manager.ts";
import { capToday, spentToday } from "../../core/money.ts";
import type { State } from "../../core/state.ts";
import { shadow } from "../../core/steps/seats.ts";
import { sumUsage } from "../../core/usage.ts";
import type { Worker } from "../../core/worker.ts";
import type { Host } from "../host.ts";
import type * as shapes from "../shapes.ts";
import { buildsView, candidateView, releaseView } from "./builds.ts";
import { milestonesView } from "./milestones.ts";
import { schedulesOf } from "./schedule.ts";
import { specsView } from "./specs.ts";

const withManager = "its question is with the manager, and comes to you unless a ruling settles it";
const listedAfterClosing = 48 * 3_600_000;

export const iso = (at: number): string => new Date(at).toISOString();

export function statusOf(host: Host): shapes.Status {
  const { state, profile, supervisor } = host;
  const now = Date.now();
  const listed = Object.values(state.items).filter(
    (item) => item.status !== "closed" || now - item.since < listedAfterClosing,
  );
  return {
    project: profile.project.name,
    base: baseName(host),
    supervisor: supervisor && { pid: supervisor.pid, stalled: supervisor.stalled },
    stale: staleness(host),
    problems: [],
    paused: state.paused,
    jailed: profile.jail.kind !== "off",
    branch: state.branches && {
      default: state.branches.default,
      ahead: state.branches.ahead,
      merge: state.branches.merge,
    },
    shadow: profile.roles[shadow] ? agreement(state) : null,
    milestones: milestonesView(state),
    items: listed.map((item) => itemView(host, item)),
    workers: Object.values(state.workers).map((worker) => workerView(state, worker)),
    schedules: schedulesOf(host),
    candidate: candidateView(host),
    builds: buildsView(host),
    release: releaseView(host),
    specs: specsView(state),
    queue: Object.values(state.queue)
      .filter((entry) => !isKeptBack(host, entry))
      .map(({ id, item, kind, text, choices, at }) => {
        return { id, item, kind, text, options: choices.map(({ label }) => label), choices, at: iso(at) };
      }),
    spend: { todayUsd: spentToday(state, now), capUsd: capToday(state, profile.budget.daily_usd, now) },
  };
}

function staleness({ state: { stale }, profile, supervisor }: Host): string | undefined {
  if (!supervisor && profile.tracker.kind !== "local")
    return "Issues may be stale: only a running supervisor reads GitHub.";
  return stale ? `Issues are stale since ${new Date(stale.since).toLocaleTimeString()}: ${stale.error}` : undefined;
}

function agreement({ items }: State): shapes.Status["shadow"] {
  const pairs = Object.values(items).flatMap(({ verdicts }) =>
    verdicts.flatMap((mine) => {
      const binding =
        mine.seat === shadow &&
        verdicts.find(({ seat, step, sha }) => seat !== shadow && step === mine.step && sha === mine.sha);
      return binding ? [binding.verdict === mine.verdict] : [];
    }),
  );
  return { compared: pairs.length, agreed: pairs.filter(Boolean).length };
}

const views = new WeakMap<Item, shapes.Item>();

/** The same object for as long as the item looks the same, so that a watcher is sent only what changed. */
export function itemView(host: Host, item: Item): shapes.Item {
  const reason = reasonOf(host, item);
  const known = views.get(item);
  if (known?.reason === reason) return known;
  const view: shapes.Item = {
    id: item.id,
    title: item.issue.title,
    step: item.step,
    status: (item.status === "running" && reason) || reason === withManager ? "waiting" : item.status,
    reason,
    costUsd: sumUsage(Object.values(item.spend)).usd,
    since: iso(item.since),
    flag: item.stepRun.flag ?? item.overBudget,
    milestone: item.issue.milestone,
    landed: item.landed?.sha ?? null,
  };
  views.set(item, view);
  return view;
}

/** The manager cannot settle a question while no supervisor runs, so then the person sees it. */
const isKeptBack = ({ supervisor }: Host, entry: Entry): boolean =>
  isWithManager(entry) && (Boolean(supervisor) || entry.kind !== "question");

function reasonOf(host: Host, item: Item): string | null {
  const { state, waits, supervisor } = host;
  if (item.status === "closed" || item.status === "stopped") return item.reason;
  if (item.status === "asking") {
    const entry = entriesOf(state, item).find(({ kind }) => kind !== "notice");
    return entry && isKeptBack(host, entry) ? withManager : (entry?.text ?? null);
  }
  const reason = supervisor?.stalled ?? waits.get(item.id) ?? null;
  const wouldMove = !reason || /^waits for (a free|its turn)/.test(reason);
  return !supervisor && wouldMove ? "no supervisor is running; `pipeline up` starts one" : reason;
}

function workerView(state: State, worker: Worker): shapes.Worker {
  const {
    name,
    role,
    model,
    window,
    tools: [tool],
  } = worker;
  const now = workerState(state, worker);
  const undelivered = messagesTo(state, worker).filter((message) => message.undelivered).length;
  return {
    name,
    role,
    model,
    item: worker.assignment || state.items[worker.item ?? ""]?.status !== "closed" ? worker.item : null,
    state: now === "idle" && !window ? "exited" : now,
    pane: window?.pane ?? null,
    costUsd: worker.usage.usd,
    flag: worker.exit ?? (undelivered > 0 ? "message not delivered" : worker.error),
    tool: tool ? `${tool.name} ${tool.detail}`.trim() : null,
    contextTokens: worker.context,
    contextWindow: worker.contextWindow,
    activity: worker.activity.map(({ at, text }) => ({ at: iso(at), text })),
    report: worker.report,
    undelivered,
  };
}

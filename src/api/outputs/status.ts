import type * as z from "zod";
import { shadowAgreements } from "../../core/archive/state.ts";
import { capToday, spentToday } from "../../core/budget.ts";
import { failureKey } from "../../core/failures.ts";
import { baseName, messagesTo, workerState } from "../../core/lookup.ts";
import type { State } from "../../core/state.ts";
import { shadow } from "../../core/steps/assign.ts";
import { timeOf } from "../../core/usage.ts";
import type { Worker } from "../../core/worker.ts";
import { forgeName } from "../../forge/kinds.ts";
import type { Host } from "../host.ts";
import type * as shapes from "../shapes.ts";
import { featureCommands } from "../table.ts";
import { iso, isWithAssistant, itemView } from "./item.ts";
import { milestonesView } from "./milestones.ts";
import { candidateOf, trainOf } from "./train.ts";

const listedAfterClosing = 48 * 3_600_000;

export function statusOf(host: Host): shapes.Status {
  const { state, profile, supervisor } = host;
  const now = Date.now();
  const listed = Object.values(state.items).filter(
    (item) => item.status !== "closed" || now - item.since < listedAfterClosing,
  );
  const core: z.infer<typeof shapes.status> = {
    project: profile.project.name,
    base: baseName(host),
    supervisor: supervisor && { pid: supervisor.pid, stalled: supervisor.stalled },
    stale: staleness(host),
    problems: supervisor ? problemsOf(state, now) : [],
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
    candidate: candidateOf(host, now),
    train: trainOf(host),
    queue: Object.values(state.queue)
      .filter((entry) => !isWithAssistant(entry, host.supervisor !== null))
      .map(({ id, item, kind, text, choices, at }) => {
        return { id, item, kind, text, options: choices.map(({ label }) => label), choices, at: iso(at) };
      }),
    spend: { todayUsd: spentToday(state, now), capUsd: capToday(state, profile.budget.daily_usd, now) },
  };
  return Object.assign(core, ...featureCommands.map(({ status }) => status?.(host)));
}

/** What is failing with no open item to show it: background tasks, effects that are tried again, clean-ups and models. */
function problemsOf({ problems, failures, outages, effects, items }: State, now: number): shapes.Status["problems"] {
  const underWay = Object.values(effects).map(failureKey);
  const retried = Object.entries(failures).filter(
    ([key, { retryAt }]) => Number(retryAt) > now || underWay.includes(key),
  );
  const cleanUps = Object.values(items).flatMap(({ id, status, stepRun: { failure } }) =>
    status === "closed" && failure ? [[`removing the tree of #${id}`, failure] as const] : [],
  );
  return [
    ...[...Object.entries(problems), ...retried, ...cleanUps].map(([task, { error, since }]) => ({
      task,
      error,
      since: iso(since),
    })),
    ...Object.entries(outages)
      .filter(([, { nextAt }]) => nextAt > now)
      .map(([task, { error, since, nextAt }]) => ({
        task,
        error: `next try at ${timeOf(nextAt)}: ${error}`,
        since: iso(since),
      })),
  ];
}

function staleness({ state: { stale }, profile, supervisor }: Host): string | undefined {
  if (!supervisor && profile.tracker.kind !== "local")
    return `Issues may be stale: only a running supervisor reads ${forgeName(profile)}.`;
  return stale ? `Issues are stale since ${new Date(stale.since).toLocaleTimeString()}: ${stale.error}` : undefined;
}

function agreement({ items, archive }: State): shapes.Status["shadow"] {
  const pairs = Object.values(items).flatMap(shadowAgreements);
  const { compared, agreed } = archive.shadow;
  return { compared: compared + pairs.length, agreed: agreed + pairs.filter(Boolean).length };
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
    unpricedTurns: worker.usage.unpriced,
    flag: worker.exit ?? (undelivered > 0 ? "message not delivered" : (worker.error?.text ?? null)),
    tool: tool ? `${tool.name} ${tool.detail}`.trim() : null,
    contextTokens: worker.context,
    contextWindow: worker.contextWindow,
    activity: worker.activity.map(({ at, text }) => ({ at: iso(at), text })),
    report: worker.report,
    replies: worker.replies?.map(({ at, text }) => ({ at: iso(at), text })),
    undelivered,
  };
}

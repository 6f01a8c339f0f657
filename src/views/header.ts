import type { Status } from "../api/shapes.ts";
import { dayAndClock } from "../api/text.ts";
import type { Badge, Tone } from "./model.ts";
import { present } from "./parts.ts";
import { movingTrain } from "./train.ts";

/** How the project stands, above every section. */
export type Header = Pick<Status, "project" | "base" | "train"> & {
  /** How far the base is ahead of the default branch, if it is. */
  ahead?: string;
  down: boolean;
  /** The first is the one that matters most. */
  states: Badge[];
  /** In the last 24 hours. */
  landed: number;
  needsYou: number;
  spend: Status["spend"] & { tone: Tone };
  warnings: string[];
};

export function headerOf(status: Status): Header {
  const { project, base, supervisor, paused, stale, problems, jailed, items, queue, spend } = status;
  const share = spend.todayUsd / spend.capUsd;
  return {
    project,
    base,
    ahead: status.branch?.ahead ? `${status.branch.ahead} ahead of ${status.branch.default}` : undefined,
    train: movingTrain(status),
    down: !supervisor,
    states: present<Badge>(
      !supervisor && { mark: "○", text: "down", tone: "red" },
      paused && { mark: "‖", text: "paused", tone: "yellow" },
      supervisor && !paused && { mark: "●", text: "running", tone: "green" },
    ),
    landed: items.filter(({ landed, since }) => landed && Date.now() - Date.parse(since) < 86_400_000).length,
    needsYou: queue.length,
    spend: { ...spend, tone: share >= 1 ? "red" : share > 0.8 ? "yellow" : "green" },
    warnings: present(
      supervisor?.stalled,
      stale,
      ...problems.map(({ task, error, since }) => `Failing since ${dayAndClock(since)}: ${task}: ${error}`),
      !jailed && 'No jail: workers run as you (jail.kind = "off").',
    ),
  };
}

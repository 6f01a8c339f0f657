import { isDeepStrictEqual } from "node:util";
import { dollars } from "../../src/api/text.ts";
import { capToday, spentToday } from "../../src/core/budget.ts";
import { workerState } from "../../src/core/lookup.ts";
import type { State } from "../../src/core/state.ts";
import type { Worker } from "../../src/core/worker.ts";
import { messageOf } from "../../src/errors.ts";
import type { Context } from "../context.ts";
import { NoServer } from "./tmux.ts";

const atMostEvery = 500;

/** Shows state, questions and spend in tmux's own status line. Only ids and numbers go there, since tmux expands text. */
export function keepStatusLine(context: Context): { changed(): void; stop(): void } {
  let shown: string[][] = [];
  let timer: NodeJS.Timeout | undefined;
  async function show(): Promise<void> {
    timer = undefined;
    const commands = settings(context);
    if (isDeepStrictEqual(commands, shown)) return;
    try {
      await context.session.tmux(...commands);
      shown = commands;
    } catch (error) {
      // A window, or the whole session, may have just closed. The next change shows the line again.
      if (!(error instanceof NoServer) && !/can't find|no such/.test(messageOf(error))) throw error;
    }
  }
  return {
    changed: () =>
      void (timer ??= setTimeout(() => void context.inBackground("showing tmux's status line", show), atMostEvery)),
    stop: () => clearTimeout(timer),
  };
}

function settings({ state, project, session }: Context): string[][] {
  const now = Date.now();
  const needs = Object.values(state.queue).filter(({ held }) => !held).length;
  const summary = [
    // A killed supervisor cannot update this line, so tmux itself checks that the process is alive.
    `#{?#(kill -0 ${process.pid} || echo gone),down,${state.paused ? "paused" : "running"}}`,
    needs > 0 && `#[reverse] needs you ${needs} #[noreverse]`,
    `${dollars(spentToday(state, now))} / ${dollars(capToday(state, project.profile.budget.daily_usd, now))} `,
  ];
  const line = {
    "status-right": summary.filter(Boolean).join("  "),
    "status-right-length": "60",
    "status-left": " #S  ",
    "status-left-length": "30",
  };
  const windows = Object.values(state.workers).flatMap((worker) =>
    ["window-status-format", "window-status-current-format"].flatMap((option) =>
      worker.window?.pane
        ? [["set-option", "-w", "-t", worker.window.pane, option, `#I:#W ${doing(state, worker)}#F`]]
        : [],
    ),
  );
  return [...Object.entries(line).map((setting) => ["set-option", "-t", `=${session.name}:`, ...setting]), ...windows];
}

function doing(state: State, worker: Worker): string {
  const assignment = state.assignments[worker.assignment ?? ""];
  return assignment
    ? `${assignment.parked ? "asks" : workerState(state, worker)} ##${assignment.item}`
    : workerState(state, worker);
}

import { existsSync } from "node:fs";
import { expect } from "vitest";
import { packageFile } from "../../src/paths.ts";

/** A PATH that starts with the tmux that `bin/setup --tests` takes from conda-forge. */
export const newestTmuxPath = `${packageFile("node_modules/.tmux/bin")}:${process.env.PATH}`;
export const lacksNewestTmux = !existsSync(packageFile("node_modules/.tmux/bin/tmux")) && !process.env.CI;

/** A reply that parks the worker's item, which leaves the worker idle for as long as a test likes. */
export const asking = { calls: [["ask", { question: "Which?", options: ["this", "that"] }]] };

/** The user turns in a worker's own log. */
export const turnsOf = (project, worker) =>
  project
    .log(worker)
    .filter(({ message }) => message?.role === "user")
    .map(({ message }) => message.content.map(({ text }) => text).join(""));

/** The pane that a worker was last started in, and its process. */
export function paneOf(project, worker) {
  const { seq } = project
    .events("effect.started")
    .findLast(({ effect }) => effect.kind === "open" && effect.worker === worker);
  return project.events("effect.done").find(({ effect }) => effect === `e${seq}`).result;
}

export const untilIdle = (project, worker) =>
  expect.poll(() => project.worker(worker)).toMatchObject({ state: "idle" });

import { toolsFor } from "../../src/api/commands.ts";
import { prompt, systemPrompt } from "../../src/briefs/prompts.ts";
import { messagesTo } from "../../src/core/lookup.ts";
import { manager } from "../../src/core/manager.ts";
import type { State } from "../../src/core/state.ts";
import type { Assignment, Worker } from "../../src/core/worker.ts";
import { writeWhole } from "../../src/files.ts";
import { shellFor } from "../../src/jail/shell.ts";
import type { Profile } from "../../src/profile/schema.ts";
import type { Project } from "../../src/project.ts";
import { capsOf } from "../../src/workers/caps.ts";
import { type WorkerSetup, workerFiles } from "../../src/workers/setup.ts";

/** Keeps the caps and each worker's setup in line with the state. */
export function keepWorkerSetups(): (project: Project, state: State) => void {
  const common = { system: prompt("system"), tools: toolsFor("worker") };
  let written = new Map<string, string | undefined>();
  let lastCaps = "";
  return (project, state) => {
    const caps = JSON.stringify(capsOf(state, project.profile, Date.now()));
    if (caps !== lastCaps) writeWhole(project.paths.caps, caps);
    lastCaps = caps;

    const next = new Map<string, string | undefined>();
    for (const worker of Object.values(state.workers)) {
      const assignment = inHand(state, worker);
      // Each manager has the same name, and a new folder.
      const version = worker.item ? assignment?.id : worker.window?.id;
      next.set(worker.name, version);
      if (written.has(worker.name) && written.get(worker.name) === version) continue;
      const cell = assignment ? shellFor(project, assignment.tree, assignment.writes ? "coder" : "reviewer") : null;
      const setup: WorkerSetup = {
        ...(worker.item ? common : managersSetup(project.profile)),
        worker: worker.name,
        socket: project.paths.socket,
        caps: project.paths.caps,
        cell,
      };
      writeWhole(workerFiles(project.paths.worker(worker.name)).setup, JSON.stringify(setup));
    }
    written = next;
  };
}

/** A worker gets its tree with its brief: not while it is being prepared, nor in the middle of an earlier turn. */
function inHand(state: State, worker: Worker): Assignment | undefined {
  const assignment = state.assignments[worker.assignment ?? ""];
  const unbriefed = messagesTo(state, worker).some(({ body, rings }) => "brief" in body && rings === 0);
  return assignment?.prepared && !unbriefed ? assignment : undefined;
}

/** One that was hired only to propose a build order can do nothing else. */
const managersSetup = ({ roles }: Profile): Pick<WorkerSetup, "system" | "tools"> => ({
  system: systemPrompt(manager),
  tools: toolsFor("manager").filter(({ name }) => roles.manager || name === "look" || name === "propose"),
});

import { commands, commandsFor, toolsFor } from "../../src/api/table.ts";
import { prompt } from "../../src/briefs/prompts.ts";
import { messagesTo } from "../../src/core/lookup.ts";
import type { State } from "../../src/core/state.ts";
import type { Assignment, Worker } from "../../src/core/worker.ts";
import type { FeatureEffects } from "../../src/effects/table.ts";
import { writeWhole } from "../../src/files.ts";
import { shellFor } from "../../src/jail/shell.ts";
import type { Profile } from "../../src/profile/schema.ts";
import { capsOf } from "../../src/workers/caps.ts";
import { type WorkerSetup, workerFiles } from "../../src/workers/setup.ts";
import type { Context } from "../context.ts";

/** Keeps the caps and each worker's setup in line with the state. */
export function keepWorkerSetups(): (context: Context) => void {
  const common = { system: prompt("system"), tools: toolsFor("worker") };
  let written = new Map<string, string | undefined>();
  let lastCaps = "";
  return ({ project, state, features }) => {
    const caps = JSON.stringify(capsOf(state, project.profile, Date.now()));
    if (caps !== lastCaps) writeWhole(project.paths.caps, caps);
    lastCaps = caps;

    const next = new Map<string, string | undefined>();
    for (const worker of Object.values(state.workers)) {
      const assignment = currentAssignment(state, worker);
      // Each assistant in a role has the same name, and a new folder.
      const version = worker.item ? assignment?.id : worker.window?.id;
      next.set(worker.name, version);
      if (written.has(worker.name) && written.get(worker.name) === version) continue;
      const { assistant } = features.find((feature) => feature.assistant?.role === worker.role) ?? {};
      const setup: WorkerSetup = {
        ...(assistant ? setupOfAssistant(assistant, project.profile) : common),
        worker: worker.name,
        socket: project.paths.socket,
        caps: project.paths.caps,
        cell: assignment
          ? shellFor(project, assignment.tree, assignment.writes ? "coder" : "reviewer", {
              role: assignment.role,
              item: assignment.item,
            })
          : null,
      };
      writeWhole(workerFiles(project.paths.worker(worker.name)).setup, JSON.stringify(setup));
    }
    written = next;
  };
}

/** A worker gets its tree with its brief: not while it is being prepared, nor in the middle of an earlier turn. */
function currentAssignment(state: State, worker: Worker): Assignment | undefined {
  const assignment = state.assignments[worker.assignment ?? ""];
  const unbriefed = messagesTo(state, worker).some(({ body, rings }) => "brief" in body && rings === 0);
  return assignment?.prepared && !unbriefed ? assignment : undefined;
}

const setupOfAssistant = (
  { systemPrompt, hasTool }: NonNullable<FeatureEffects["assistant"]>,
  profile: Profile,
): Pick<WorkerSetup, "system" | "tools" | "assistant"> => ({
  system: systemPrompt(),
  tools: toolsFor("assistant").filter(({ name }) => hasTool(profile, name)),
  assistant: { waitingTools: commandsFor("assistant").filter((name) => commands[name].waits) },
});

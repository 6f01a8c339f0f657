import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";
import { readJson } from "../src/files.ts";
import { type Mark, markType, type WorkerSetup, workerFiles } from "../src/workers/setup.ts";
import { enforceCaps } from "./caps.ts";
import { priceReplies } from "./prices.ts";
import { markRefusal } from "./responses.ts";
import { answerRings } from "./ring.ts";
import { addTreeTools } from "./tree-tools.ts";
import { addWorkerTools } from "./worker-tools.ts";

/** Makes Pi a worker of the pipeline. Pi runs in the worker's folder, where the supervisor leaves its setup. */
export default function extension(pi: ExtensionAPI): void {
  const files = workerFiles(process.cwd());
  const setup = (): WorkerSetup => readJson<WorkerSetup>(files.setup) as WorkerSetup;
  const mark = (data: Mark): void => pi.appendEntry(markType, data);

  answerRings(pi, files, mark);
  addTreeTools(pi, setup, process.cwd());
  addWorkerTools(pi, setup());
  enforceCaps(pi, mark);
  priceReplies(pi);

  // Pi's own prompt names its working folder. This one is the same for every worker, so providers can cache it.
  pi.on("before_agent_start", () => ({ systemPrompt: setup().system }));
  // MCP tools come in the order in which their servers connect, which would differ between workers.
  // No hook may change a message from one request to the next: that breaks the cache and signed thinking blocks.
  pi.on("context_with_system", ({ messages }) => ({
    messages: messages.map((message) =>
      message.role === "system" && message.toolsAdded
        ? { ...message, toolsAdded: message.toolsAdded.toSorted((a, b) => (a.name < b.name ? -1 : 1)) }
        : message,
    ),
  }));
  pi.on("session_start", (_event, { model }) => mark({ kind: "ready", contextWindow: model?.contextWindow }));
  pi.on("after_provider_response", (response) => markRefusal(response, mark));
  pi.on("agent_settled", ({ aborted }) => mark({ kind: "settled", aborted }));

  // The supervisor reads one log, so every conversation must stay in it.
  for (const event of ["session_before_switch", "session_before_fork"] as const) {
    pi.on(event as "session_before_switch", (_event, { ui }) => {
      ui.notify("A pipeline worker keeps one conversation for each issue.", "warning");
      return { cancel: true };
    });
  }
}

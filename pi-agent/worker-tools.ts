import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";
import { callAsWorker, endsTurn } from "../src/api/worker-call.ts";
import type { WorkerSetup } from "../src/workers/setup.ts";

/** The worker's commands, as tools. The supervisor decides what each role may call. */
export function addWorkerTools(pi: ExtensionAPI, setup: WorkerSetup): void {
  let ended = false;

  for (const { name, description, parameters } of setup.tools) {
    pi.registerTool({
      name,
      label: name,
      description,
      parameters: parameters as never,
      executionMode: "sequential",
      async execute(_id, input, signal) {
        const text = await callAsWorker(setup, name, input, signal);
        ended ||= endsTurn.has(name);
        return { content: [{ type: "text", text }], details: undefined, terminate: ended };
      },
    });
  }

  // Pi ends the turn only if every tool of a batch says so. Nothing may follow `done` but a new message.
  pi.on("tool_call", () => (ended ? { block: true, reason: "Your turn has ended." } : undefined));
  pi.on("before_provider_request", (_event, context) => {
    if (ended) context.abort();
  });
  pi.on("message_end", ({ message }) => {
    if (message.role === "user") ended = false;
  });
}

import { existsSync, readFileSync } from "node:fs";
import type { ExtensionAPI, ExtensionContext } from "@earendil-works/pi-coding-agent";
import { type Mark, rings, type WorkerFiles } from "../src/workers/setup.ts";

/** A ring is a message's id, typed into the pane. This intercepts it before Pi's editor does, and submits the message. */
export function answerRings(pi: ExtensionAPI, files: WorkerFiles, mark: (mark: Mark) => void): void {
  /** Submitted, and not yet seen as a turn. */
  const submitted = new Map<string, { text: string; at: number }>();
  const delivered = new Set<string>();

  function take(id: string, context: ExtensionContext): void {
    if (delivered.has(id) || !existsSync(files.message(id))) return;
    const busy = !context.isIdle() || context.hasPendingMessages();
    // Escape or a manual compaction can drop a queued message. Only an idle Pi has surely dropped it.
    const earlier = submitted.get(id);
    if (earlier && (busy || Date.now() - earlier.at < 1000)) return;
    const text = readFileSync(files.message(id), "utf8");
    submitted.set(id, { text, at: Date.now() });
    pi.sendUserMessage(text, { deliverAs: "steer" });
    if (busy) mark({ kind: "taken", message: id });
  }

  pi.on("session_start", (_event, context) => {
    context.ui.onTerminalInput((data) => {
      const found = [...data.matchAll(rings)];
      for (const [, id] of found) take(id as string, context);
      return found.length > 0 ? { consume: true } : undefined;
    });
  });

  pi.on("message_end", ({ message }) => {
    if (message.role !== "user") return;
    const { content } = message;
    const said =
      typeof content === "string" ? content : content.map((part) => ("text" in part ? part.text : "")).join("");
    const [id] = [...submitted].find(([, { text }]) => text === said) ?? [];
    if (id && submitted.delete(id)) delivered.add(id);
  });
}

import { existsSync, readFileSync } from "node:fs";
import type { ExtensionAPI, ExtensionContext } from "@earendil-works/pi-coding-agent";
import { readJson } from "../src/files.ts";
import { type Conversation, type Mark, rings, type WorkerFiles } from "../src/workers/setup.ts";
import { enterConversation } from "./conversations.ts";

/** Pi lets only a command move to another conversation, so a brief is submitted through this one. */
const briefCommand = "pipeline-brief";

/** A ring is a message's id, typed into the pane. This intercepts it before Pi's editor does, and submits the message. */
export function answerRings(pi: ExtensionAPI, files: WorkerFiles, mark: (mark: Mark) => void): void {
  /** Submitted, and not yet seen as a turn. */
  const submitted = new Map<string, { text: string; at: number }>();
  const delivered = new Set<string>();
  /** While Pi moves to a brief's conversation: that brief, and any message behind it. */
  let moving: { conversation: Conversation; texts: string[] } | undefined;
  const submit = (text: string): void => pi.sendUserMessage(text, { deliverAs: "steer" });

  function take(id: string, context: ExtensionContext): void {
    if (delivered.has(id) || !existsSync(files.message(id))) return;
    const busy = !context.isIdle() || context.hasPendingMessages();
    // Escape or a manual compaction can drop a queued message. Only an idle Pi has surely dropped it.
    const earlier = submitted.get(id);
    if (earlier && (busy || Date.now() - earlier.at < 1000)) return;
    const text = readFileSync(files.message(id), "utf8");
    submitted.set(id, { text, at: Date.now() });
    // If a person has just started a turn, the brief joins that conversation.
    const conversation = busy ? undefined : readJson<Conversation>(files.conversation(id));
    if (conversation && !moving) {
      moving = { conversation, texts: [text] };
      pi.sendUserMessage(`/${briefCommand}`, { expandPromptTemplates: true });
    } else if (moving) moving.texts.push(text);
    else submit(text);
    if (busy) mark({ kind: "taken", message: id });
  }

  pi.registerCommand(briefCommand, {
    description: "Used by the pipeline to start on an item",
    async handler(_arguments, context) {
      if (!moving) return;
      const { conversation, texts } = moving;
      try {
        await enterConversation(pi, context, conversation);
      } finally {
        moving = undefined;
        for (const text of texts) submit(text);
      }
    },
  });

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

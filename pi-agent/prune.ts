import type { ContextEvent } from "@earendil-works/pi-coding-agent";

type Message = ContextEvent["messages"][number];

/** In characters. Pruning costs a prompt cache miss, so it waits until `most` is passed and then cuts to `kept`. */
const [most, kept] = [120_000, 40_000];
const smallest = 1000;
const perImage = 5000;
const notice = "[Old output was removed to save context. Call the tool again if you need it.]";

/**
 * Replaces old tool output by a notice. It replays the conversation from its start, so a restarted worker prunes the same,
 * and what is pruned stays the same from one batch to the next. Output counts only once the model has replied to it.
 */
export function pruned(messages: Message[]): Message[] {
  const whole: Message[] = [];
  const gone = new Set<Message>();
  let size = 0;
  for (const message of messages) {
    if (sizeOf(message) >= smallest) {
      whole.push(message);
      size += sizeOf(message);
    }
    if (message.role !== "assistant" || size <= most) continue;
    while (size > kept) {
      const oldest = whole.shift() as Message;
      gone.add(oldest);
      size -= sizeOf(oldest);
    }
  }
  return messages.map((message) =>
    message.role === "toolResult" && gone.has(message)
      ? { ...message, content: [{ type: "text", text: notice }] }
      : message,
  );
}

const sizeOf = (message: Message): number =>
  message.role === "toolResult"
    ? message.content.reduce((sum, part) => sum + (part.type === "text" ? part.text.length : perImage), 0)
    : 0;

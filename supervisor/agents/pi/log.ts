import { dayOf } from "../../../src/core/usage.ts";
import type { Fact } from "../../../src/core/worker.ts";
import { capped } from "../../../src/limits.ts";
import { chargeIn, type Priced } from "../../../src/workers/charges.ts";
import { type Mark, markType } from "../../../src/workers/setup.ts";
import { type Agent, toolFact } from "../agent.ts";

type Part = { type: string; text?: string; name?: string; arguments?: Record<string, unknown> };

/** The parts of Pi's log that we read. */
type Entry = {
  customType?: string;
  data?: Mark;
  message?: {
    role: string;
    content?: string | Part[];
    stopReason?: string;
    errorMessage?: string;
    toolName?: string;
    isError?: boolean;
  };
};

/** Of an entry of an unknown type, only the cost is read. */
export const factsIn: Agent["facts"] = (line, awaited) => {
  const { customType, data, message } = line as Entry;
  if (customType === markType && data) return [data];
  const facts = chargeIn(line as Priced).map(({ at, usage }): Fact => ({ kind: "usage", day: dayOf(at), usage }));
  const parts =
    typeof message?.content === "string" ? [{ type: "text", text: message.content }] : (message?.content ?? []);
  const text = (): string => parts.map((part: Part) => part.text ?? "").join("");

  if (message?.role === "user") {
    const said = text();
    const id = awaited((sent) => sent === said);
    facts.push(id ? { kind: "delivered", message: id } : { kind: "typed" });
  } else if (message?.role === "toolResult") {
    facts.push({ kind: "result", name: message.toolName ?? "", error: message.isError ? capped(text(), 1000) : null });
  } else if (message?.stopReason === "error") {
    facts.push({ kind: "error", text: capped(message.errorMessage ?? "an error with no message", 2000) });
  } else if (message?.role === "assistant") {
    for (const part of parts as Part[]) if (part.type === "toolCall") facts.push(toolFact(part.name, part.arguments));
  }
  return facts;
};

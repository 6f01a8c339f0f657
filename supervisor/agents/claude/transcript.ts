import type { Fact } from "../../../src/core/worker.ts";
import { capped } from "../../../src/limits.ts";
import { toolFact } from "../agent.ts";
import { envelopesIn } from "./envelope.ts";
import { capNotice, toolPrefix } from "./files.ts";

type Block = {
  type: string;
  text?: string;
  id?: string;
  name?: string;
  input?: Record<string, unknown>;
  tool_use_id?: string;
  is_error?: boolean;
  content?: Content;
};
type Content = string | Block[];

/** The parts of a line of Claude Code's transcript that we read. */
export type Line = {
  type?: string;
  subtype?: string;
  uuid?: string;
  timestamp?: string;
  isMeta?: boolean;
  operation?: string;
  content?: Content;
  preventContinuation?: boolean;
  attachment?: { type: string; message?: string; prompt?: Content };
  isApiErrorMessage?: boolean;
  apiErrorStatus?: number;
  error?: string;
  quotaLimits?: { status?: string; resetsAt?: number };
  message?: {
    id?: string;
    model?: string;
    content?: Content;
    usage?: {
      input_tokens?: number;
      output_tokens?: number;
      cache_read_input_tokens?: number;
      cache_creation_input_tokens?: number;
      cache_creation?: { ephemeral_1h_input_tokens?: number };
    };
  };
};

const blocksOf = (content: Content = []): Block[] =>
  typeof content === "string" ? [{ type: "text", text: content }] : content;
const textOf = (content?: Content): string =>
  blocksOf(content)
    .map(({ text = "" }) => text)
    .join("\n");
const settled = (aborted = false): Fact => ({ kind: "settled", aborted });

/** The names of the tools that a line calls, by the id of each call. */
export const callsIn = ({ message }: Line): [id: string, name: string][] =>
  blocksOf(message?.content).flatMap(({ type, id = "", name = "" }) =>
    type === "tool_use" ? [[id, name.replace(toolPrefix, "")]] : [],
  );

/** The facts in a line, apart from its cost. A line of an unknown type has none. */
export function shownBy(line: Line, toolOf: (call: string) => string | undefined): Fact[] {
  const { type, subtype, attachment, message } = line;
  if (line.isApiErrorMessage)
    return [...responseIn(line), { kind: "error", text: capped(errorIn(line), 2000) }, settled()];
  if (subtype === "turn_duration") return [settled()];
  // A prompt that a hook stops has no end of turn of its own.
  if (subtype === "informational" && line.preventContinuation) return [{ kind: "barred" }, settled()];
  if (attachment?.type === "hook_stopped_continuation" && attachment.message?.startsWith(capNotice))
    return [{ kind: "barred" }];
  if (attachment?.type === "queued_command") return userFacts(textOf(attachment.prompt));
  if (line.operation === "enqueue")
    return envelopesIn(textOf(line.content)).map((id) => ({ kind: "taken", message: id }));
  if ((type !== "user" && type !== "assistant") || line.isMeta) return [];

  return blocksOf(message?.content).flatMap((block): Fact[] => {
    if (block.type === "tool_use") return [toolFact(block.name?.replace(toolPrefix, ""), block.input)];
    if (block.type === "tool_result") {
      const error = block.is_error ? capped(textOf(block.content), 1000) : null;
      return [{ kind: "result", name: toolOf(block.tool_use_id ?? "") ?? "", error }];
    }
    return type === "user" && block.type === "text" ? userFacts(block.text ?? "") : [];
  });
}

function userFacts(text: string): Fact[] {
  if (text.startsWith("[Request interrupted by user")) return [settled(true)];
  // A person's slash command or shell command is logged as a message, and starts no turn.
  if (/^<(command-|local-command-|bash-)/.test(text)) return [];
  const ids = envelopesIn(text);
  return ids.length > 0 ? ids.map((id) => ({ kind: "delivered", message: id })) : [{ kind: "typed" }];
}

/** The transcript keeps no headers, only what Claude Code read from those of a subscription's usage limit. */
function responseIn({ apiErrorStatus: status, quotaLimits }: Line): Fact[] {
  const headers: Record<string, string> = {};
  if (quotaLimits?.status) headers["anthropic-ratelimit-unified-status"] = quotaLimits.status;
  if (quotaLimits?.resetsAt) headers["anthropic-ratelimit-unified-reset"] = String(quotaLimits.resetsAt);
  return status ? [{ kind: "response", status, headers }] : [];
}

/** An error in the form that the core reads: the status first, and a usage limit's reset as an instant. */
function errorIn({ apiErrorStatus, error, quotaLimits, message }: Line): string {
  const status = apiErrorStatus ?? (error === "authentication_failed" ? 401 : "");
  const text = textOf(message?.content);
  if (quotaLimits?.status !== "rejected") return `${status} ${text}`.trim();
  const reset = quotaLimits.resetsAt ? `, until ${new Date(quotaLimits.resetsAt * 1000).toISOString()}` : "";
  return `${status} usage limit${reset}: ${text}`.trim();
}

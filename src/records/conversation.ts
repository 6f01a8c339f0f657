import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import type { Turn } from "../api/records.ts";
import { capped } from "../limits.ts";
import { workerFiles } from "../workers/setup.ts";
import { readRecord } from "./files.ts";

// Pi's log and Claude Code's transcripts both hold messages made of parts, and differ in a few names.

type Content = string | Part[];
type Part = {
  type?: string;
  text?: string;
  id?: string;
  name?: string;
  /** A call's input: Pi's name for it, and Claude Code's. */
  arguments?: Record<string, unknown>;
  input?: Record<string, unknown>;
  /** Claude Code gives a result as a part of a user's message. */
  tool_use_id?: string;
  is_error?: boolean;
  content?: Content;
};
type Line = {
  uuid?: string;
  timestamp?: string;
  isMeta?: boolean;
  isApiErrorMessage?: boolean;
  attachment?: { type?: string; prompt?: Content };
  message?: {
    role?: string;
    content?: Content;
    stopReason?: string;
    errorMessage?: string;
    toolName?: string;
    isError?: boolean;
  };
};
type Said = Omit<Turn, "at">;

const longestResult = 8000;

/** Where Claude Code writes its transcripts, in a worker's folder. */
export const claudeTranscripts = (folder: string): string => join(folder, "claude/projects");

export const briefedItem = (text: string): string | undefined => /^Item: (\S+)\nRole: /m.exec(text)?.[1];

/** All that was said in a worker's conversation, whichever agent it ran. */
export function readConversation(folder: string): Turn[] {
  const tools = new Map<string, string>();
  const seen = new Set<string>();
  // A fork of a Claude Code conversation repeats the lines of its parent.
  const isNew = ({ uuid }: Line): boolean => !uuid || (!seen.has(uuid) && Boolean(seen.add(uuid)));
  const ended = (lines: Line[]): string => lines.findLast(({ timestamp }) => timestamp)?.timestamp ?? "";
  return logsIn(folder)
    .map(linesIn)
    .sort((a, b) => ended(a).localeCompare(ended(b)))
    .flat()
    .filter(isNew)
    .flatMap((line) => saidIn(line, tools).map((said) => ({ at: line.timestamp ?? null, ...said })));
}

/** The words of the model's reply on a line of either agent's log, if it has any. */
export const replyIn = (line: object): string | undefined =>
  saidIn(line, new Map())
    .flatMap(({ kind, text }) => (kind === "reply" ? text : []))
    .join("\n\n") || undefined;

function logsIn(folder: string): string[] {
  const transcripts = claudeTranscripts(folder);
  if (!existsSync(transcripts)) return [workerFiles(folder).log];
  const names = readdirSync(transcripts, { recursive: true, encoding: "utf8" }).map((name) =>
    name.replace(/\.gz$/, ""),
  );
  return [...new Set(names)].filter((name) => name.endsWith(".jsonl")).map((name) => join(transcripts, name));
}

const linesIn = (file: string): Line[] =>
  (readRecord(file) ?? "").split("\n").flatMap((line) => {
    try {
      return Object(JSON.parse(line)) as Line;
    } catch {
      // A killed agent can leave a torn line.
      return [];
    }
  });

/** `tools` gathers the name of each call by its id, which is all that Claude Code's results give. */
function saidIn({ message, attachment, isMeta, isApiErrorMessage }: Line, tools: Map<string, string>): Said[] {
  if (attachment?.type === "queued_command") return [told(textOf(attachment.prompt))];
  if (!message || isMeta) return [];
  const { role, content, stopReason, errorMessage, toolName, isError } = message;
  if (isApiErrorMessage) return [{ kind: "error", tool: null, text: textOf(content) }];
  if (role === "toolResult") return [result(toolName, content, isError)];
  if (role !== "user" && role !== "assistant") return [];
  const said = partsOf(content).flatMap((part): Said[] => {
    if (part.type === "tool_result") return [result(tools.get(part.tool_use_id ?? ""), part.content, part.is_error)];
    if (part.type === "toolCall" || part.type === "tool_use") {
      const tool = (part.name ?? "").replace("mcp__pipeline__", "");
      tools.set(part.id ?? "", tool);
      return [{ kind: "call", tool, text: inputText(part.arguments ?? part.input ?? {}) }];
    }
    if (part.type !== "text" || !part.text?.trim()) return [];
    return [role === "user" ? told(part.text) : { kind: "reply", tool: null, text: part.text }];
  });
  // An abort is how we end a turn after `done`, or at a cap. No call has failed then.
  return errorMessage && stopReason !== "aborted" ? [...said, { kind: "error", tool: null, text: errorMessage }] : said;
}

const partsOf = (content?: Content): Part[] =>
  typeof content === "string" ? [{ type: "text", text: content }] : (content ?? []);

const textOf = (content?: Content): string =>
  partsOf(content)
    .map(({ type, text }) => text ?? `[${type}]`)
    .join("\n");

/** What is pasted into Claude Code has a first line that only confirms its delivery. */
const told = (text: string): Said => ({
  kind: briefedItem(text) ? "brief" : "message",
  tool: null,
  text: text.replaceAll(/^pipeline:m\d+\n/gm, ""),
});

const result = (tool: string | undefined, content: Content | undefined, failed?: boolean): Said => ({
  kind: failed ? "error" : "result",
  tool: tool ?? null,
  text: capped(textOf(content), longestResult),
});

/** A command stands alone. Any other field has its name before it. */
const inputText = (input: Record<string, unknown>): string =>
  Object.entries(input)
    .map(([name, value]) => {
      const text = typeof value === "string" ? value : JSON.stringify(value, null, 2);
      return name === "command" ? text : `${name}: ${text}`;
    })
    .join("\n");

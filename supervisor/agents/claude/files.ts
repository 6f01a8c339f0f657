import { join } from "node:path";
import { claudeTranscripts } from "../../../src/records/conversation.ts";

type Files = Record<"home" | "transcripts" | "prices" | "index" | "pastes", string>;

/** What a worker's folder holds for Claude Code. */
export const claudeFiles = (folder: string): Files => ({
  home: join(folder, "claude"),
  transcripts: claudeTranscripts(folder),
  prices: join(folder, "prices.json"),
  // 0.1.0 locks this file too, so its hooks and a newer supervisor still take turns.
  index: join(folder, "gather.lock"),
  pastes: join(folder, "pastes"),
});

/** The name of our MCP server, and so the start of each tool's name. */
export const server = "pipeline";
export const toolPrefix = `mcp__${server}__`;

/** How a hook's reason starts when it stops a turn at a cap. */
export const capNotice = "No model call";

// Claude Code runs this at the start of a conversation and before each model call, with or without a supervisor.
import { existsSync, rmSync } from "node:fs";
import { json } from "node:stream/consumers";
import { messageOf } from "../../../src/errors.ts";
import { readJson } from "../../../src/files.ts";
import { checkCaps } from "../../../src/workers/check-caps.ts";
import { workerFiles } from "../../../src/workers/setup.ts";
import { waitFor } from "../../wait.ts";
import { capNotice, claudeFiles } from "./files.ts";
import { addEntries, gather } from "./log.ts";
import type { Prices } from "./prices.ts";

type Call = { hook_event_name: string; transcript_path: string; tool_calls?: { tool_use_id: string }[] };

// Node would warn that its SQLite, which holds the log's index, is experimental.
process.removeAllListeners("warning");
const folder = process.argv[2] as string;
// Claude Code ignores a hook that fails, so an error is turned into a reason to stop.
const stopReason = await answer((await json(process.stdin)) as Call).catch(
  (error: unknown) => `${capNotice}: the spend cannot be read: ${messageOf(error)}.`,
);
if (stopReason) process.stdout.write(JSON.stringify({ continue: false, stopReason }));

async function answer({ hook_event_name: event, transcript_path, tool_calls = [] }: Call): Promise<string | undefined> {
  const { ended } = workerFiles(folder);
  const hasEnded = existsSync(ended);
  rmSync(ended, { force: true });
  if (event === "SessionStart") {
    const contextWindow = readJson<Prices>(claudeFiles(folder).prices)?.own.contextWindow;
    gather(folder);
    addEntries(folder, [{ transcript: transcript_path, facts: [{ kind: "ready", contextWindow }] }]);
    return;
  }
  // Claude Code writes its transcript a moment late, and the reply that made this call must be counted.
  if (!(await waitFor(() => gather(folder, tool_calls.at(-1)?.tool_use_id), 10_000)))
    throw new Error("the transcript lacks the latest reply");
  if (event === "PostToolBatch" && hasEnded) return "Your turn has ended.";
  const reason = checkCaps(folder);
  return reason && `${capNotice}: ${reason}.`;
}

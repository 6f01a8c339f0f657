// Claude Code runs this at the start of a conversation and before each model call, with or without a supervisor.
import { existsSync, rmSync } from "node:fs";
import { json } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { messageOf } from "../../../src/errors.ts";
import { readJson } from "../../../src/files.ts";
import { checkCaps } from "../../../src/workers/check-caps.ts";
import { workerFiles } from "../../../src/workers/setup.ts";
import { capNotice, claudeFiles } from "./files.ts";
import { addEntries, entriesOf, gather } from "./log.ts";
import type { Prices } from "./prices.ts";

type Call = { hook_event_name: string; transcript_path: string; tool_calls?: { tool_use_id: string }[] };

// Node calls its SQLite, which holds our lock, experimental.
process.removeAllListeners("warning");
const folder = process.argv[2] as string;
// Claude Code would carry on past a hook that fails.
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
  await caughtUp(tool_calls.at(-1)?.tool_use_id);
  if (event === "PostToolBatch" && hasEnded) return "Your turn has ended.";
  const reason = checkCaps(folder);
  return reason && `${capNotice}: ${reason}.`;
}

/** Claude Code writes its transcript a moment late, and the reply that made this call must be counted. */
async function caughtUp(call: string | undefined): Promise<void> {
  const isLogged = (): boolean => entriesOf(folder).some(({ calls }) => calls?.some(([id]) => id === call));
  for (const began = Date.now(); !gather(folder) || (call && !isLogged()); await sleep(25)) {
    if (Date.now() - began > 10_000) throw new Error("the transcript lacks the latest reply");
  }
}

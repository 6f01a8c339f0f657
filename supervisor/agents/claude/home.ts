import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { readJson, writeWhole } from "../../../src/files.ts";
import { plainEnvironment } from "../../../src/jail/environment.ts";
import { quote } from "../../../src/jail/run.ts";
import { cacheFolder, packageFile } from "../../../src/paths.ts";
import { keyVariable } from "../../../src/profile/keys.ts";
import type { Profile } from "../../../src/profile/schema.ts";
import { accessFor } from "./access.ts";
import { claudeFiles, server } from "./files.ts";

const switches = {
  CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
  DISABLE_AUTOUPDATER: "1",
  DISABLE_TELEMETRY: "1",
  DISABLE_ERROR_REPORTING: "1",
  CLAUDE_CODE_DISABLE_TERMINAL_TITLE: "1",
  CLAUDE_CODE_DISABLE_CLAUDE_MDS: "1",
  CLAUDE_CODE_DISABLE_AUTO_MEMORY: "1",
  // Retries and their cost are the supervisor's to decide, and so is a full context.
  CLAUDE_CODE_MAX_RETRIES: "0",
  CLAUDE_CODE_DISABLE_NONSTREAMING_FALLBACK: "1",
  DISABLE_COMPACT: "1",
  // Every tool is offered at once, and a call lasts until it ends or the watchdog ends it.
  MCP_TIMEOUT: "120000",
  ENABLE_TOOL_SEARCH: "false",
  CLAUDE_CODE_DISABLE_BACKGROUND_TASKS: "1",
  CLAUDE_CODE_MCP_TOOL_IDLE_TIMEOUT: "0",
  // Our tools bound their own results.
  MAX_MCP_OUTPUT_TOKENS: "100000",
};

/** Writes a Claude Code configuration of the worker's own, and returns its whole environment. */
export function makeHome(profile: Profile, folder: string): NodeJS.ProcessEnv {
  const { home, transcripts } = claudeFiles(folder);
  const access = accessFor(profile) ?? {};
  const command = [process.execPath, packageFile("dist/claude-hook.js"), folder].map(quote).join(" ");
  const hook = [{ hooks: [{ type: "command", command }] }];
  const settings = {
    hooks: { SessionStart: hook, UserPromptSubmit: hook, PostToolBatch: hook },
    // With every built-in tool off, `Read` still governs the files that a prompt mentions.
    permissions: { allow: [`mcp__${server}`], deny: ["Read(//**)"] },
    // A key in the usual variable would open a dialog.
    apiKeyHelper: keyVariable in access ? `printenv ${keyVariable}` : undefined,
    // These would spend money while idle.
    promptSuggestionEnabled: false,
    awaySummaryEnabled: false,
  };
  const state = join(home, ".claude.json");
  const unattended = { hasCompletedOnboarding: true, projects: { [folder]: { hasTrustDialogAccepted: true } } };
  writeWhole(join(home, "settings.json"), JSON.stringify(settings));
  writeWhole(state, JSON.stringify({ ...readJson<object>(state), ...unattended }));
  for (const made of [transcripts, join(folder, "tmp")]) mkdirSync(made, { recursive: true, mode: 0o700 });

  return {
    ...plainEnvironment(),
    ...switches,
    HOME: home,
    ...access,
    TERM: "xterm-256color",
    TMPDIR: join(folder, "tmp"),
    NODE_COMPILE_CACHE: cacheFolder("compiled"),
    CLAUDE_CONFIG_DIR: home,
  };
}

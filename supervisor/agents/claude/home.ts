import { existsSync, mkdirSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { readJson, writeWhole } from "../../../src/files.ts";
import { plainEnvironment, variablesLike } from "../../../src/jail/environment.ts";
import { quote } from "../../../src/jail/run.ts";
import { cacheFolder, packageFile } from "../../../src/paths.ts";
import { claudeLoginFile, namedKey } from "../../../src/profile/keys.ts";
import type { Profile } from "../../../src/profile/schema.ts";
import { claudeFiles, server } from "./files.ts";

export const provider = "claude-code";
const keyVariable = "PIPELINE_PROVIDER_KEY";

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
};

/** The variables that let Claude Code call a model: a key if there is one, or else the location of the user's login. */
export function credentials(profile: Profile): Record<string, string> | undefined {
  const key = namedKey(profile, provider) ?? process.env.ANTHROPIC_API_KEY;
  if (key) return { [keyVariable]: key };
  const tokens = variablesLike(/^(ANTHROPIC_AUTH_TOKEN|CLAUDE_CODE_OAUTH_TOKEN)$/);
  if (Object.keys(tokens).length > 0) return tokens;
  // The login stays where it is, so a token that is renewed stays good for the user too. A Mac's is in its keychain.
  if (existsSync(claudeLoginFile()) || process.platform === "darwin")
    return { CLAUDE_SECURESTORAGE_CONFIG_DIR: process.env.CLAUDE_CONFIG_DIR ?? "", HOME: homedir() };
  return profile.providers[provider]?.base_url ? { [keyVariable]: "none" } : undefined;
}

/** Writes a Claude Code configuration of the worker's own, and returns its whole environment. */
export function makeHome(profile: Profile, folder: string): NodeJS.ProcessEnv {
  const { home, transcripts } = claudeFiles(folder);
  const access = credentials(profile) ?? {};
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
    ANTHROPIC_BASE_URL: profile.providers[provider]?.base_url,
    TERM: "xterm-256color",
    TMPDIR: join(folder, "tmp"),
    NODE_COMPILE_CACHE: cacheFolder("compiled"),
    CLAUDE_CONFIG_DIR: home,
  };
}

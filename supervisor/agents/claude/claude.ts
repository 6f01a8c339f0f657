import { existsSync, rmSync } from "node:fs";
import { basename } from "node:path";
import { splitLevel } from "../../../src/core/workers/named-model.ts";
import { Refusal } from "../../../src/errors.ts";
import { readJson, writeWhole } from "../../../src/files.ts";
import { findProgram } from "../../../src/jail/jail.ts";
import { packageFile } from "../../../src/paths.ts";
import { type WorkerSetup, workerFiles } from "../../../src/workers/setup.ts";
import type { Agent } from "../agent.ts";
import { accessFor, provider } from "./access.ts";
import { claudeFiles, server } from "./files.ts";
import { makeHome } from "./home.ts";
import type { Entry } from "./log.ts";
import { addEntries, entriesOf, factsIn, gather } from "./log.ts";
import { pricesFor } from "./prices.ts";
import { ring } from "./ring.ts";

/** With these flags it has only our tools, and loads no settings of the repository or the user. */
const unattended = ["--tools", "", "--strict-mcp-config", "--setting-sources", "user", "--permission-mode", "dontAsk"];

export const claude: Agent = {
  async check({ profile }, model) {
    installed(model);
    if (!accessFor(profile))
      throw new Refusal(
        `There is no key or login for ${model}. Log in with \`claude\`, or set ANTHROPIC_API_KEY or providers.${provider}.key_file.`,
      );
  },

  program({ paths, profile }, { name, model, role }) {
    const folder = paths.worker(name);
    const [id, level] = splitLevel(model.slice(provider.length + 1));
    const env = makeHome(profile, folder);
    const { prices, pastes } = claudeFiles(folder);
    writeWhole(prices, JSON.stringify(pricesFor(profile.providers[provider], id)));
    // These files describe the previous process.
    for (const stale of [pastes, workerFiles(folder).listed]) rmSync(stale, { recursive: true, force: true });
    addEntries(folder, []);

    const args = [packageFile("bin/pipeline.js"), "mcp", "--role", role, "--worker", folder];
    const tools = { mcpServers: { [server]: { command: process.execPath, args, alwaysLoad: true } } };
    const { transcript } = entriesOf(folder).findLast(({ end }) => end !== undefined) ?? {};
    const resume = transcript && existsSync(transcript) ? ["--resume", basename(transcript, ".jsonl")] : [];
    const { system } = readJson<WorkerSetup>(workerFiles(folder).setup) as WorkerSetup;
    const flags = ["--mcp-config", JSON.stringify(tools), "--model", id, "--system-prompt", system];
    // Claude Code calls a thinking level its effort, and has none below `low`.
    const effort = level && level !== "off" ? ["--effort", level === "minimal" ? "low" : level] : [];
    const argv = [installed(model), ...unattended, ...flags, ...effort, ...resume];
    return { argv, env: level === "off" ? { ...env, MAX_THINKING_TOKENS: "0" } : env, cwd: folder };
  },

  ring,
  sources: { folder: (folder) => claudeFiles(folder).transcripts, gather },
  facts: factsIn,
  reply: (entry) => (entry as Entry).said,
};

/** The path of the user's own Claude Code. */
function installed(model: string): string {
  const found = findProgram("claude");
  if (!found) throw new Refusal(`${model} needs Claude Code, and there is no \`claude\` on PATH. Install it.`);
  return found;
}

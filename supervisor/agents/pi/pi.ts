import { appendFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { execa } from "execa";
import { commandsFor } from "../../../src/api/table.ts";
import { providerOf } from "../../../src/core/lookup.ts";
import { Refusal } from "../../../src/errors.ts";
import { packageFile } from "../../../src/paths.ts";
import { hasLogin, namedKey, usualVariables } from "../../../src/profile/keys.ts";
import { replyIn } from "../../../src/records/conversation.ts";
import { ringOf, workerFiles } from "../../../src/workers/setup.ts";
import type { Agent } from "../agent.ts";
import { accessFor } from "./access.ts";
import { makeHome } from "./home.ts";
import { factsIn } from "./log.ts";

/** The Pi that this package pins, on the Node that runs us: PATH may hold an older one of either. */
const command = (): [string, string] => [
  process.execPath,
  fileURLToPath(new URL("bundle/cli.js", import.meta.resolve("@earendil-works/pi-coding-agent"))),
];

/** Nothing of the repository's or the user's is loaded, so no dialog can open and no worker can plant an extension. */
const unattended = [
  "--offline",
  "--no-approve",
  "--no-extensions",
  "--no-skills",
  "--no-prompt-templates",
  "--no-themes",
  "--no-context-files",
];

export const pi: Agent = {
  async check(setting, model) {
    const provider = providerOf(model);
    const declared = setting.profile.providers[provider];
    const [usual] = usualVariables(provider);
    // This refuses a key that would go to the wrong host.
    accessFor(setting.profile, provider);
    if (namedKey(setting.profile, provider) || declared?.base_url || process.env[usual as string] || hasLogin(provider))
      return;
    // Pi knows other sources of keys, such as a cloud's own credentials.
    const env = makeHome(setting, join(setting.paths.state, "key-check"), model);
    const [node, cli] = command();
    const { failed } = await execa(node, [cli, "auth", "check", "--no-refresh", "--provider", provider], {
      env,
      extendEnv: false,
      reject: false,
      stdin: "ignore",
    });
    if (failed)
      throw new Refusal(
        `There is no key for ${model}. Set ${usual} or providers.${provider}.key_file, or log in with Pi.`,
      );
  },

  program(setting, { name, model, item }) {
    const folder = setting.paths.worker(name);
    const { log } = workerFiles(folder);
    const env = makeHome(setting, folder, model);
    // The log is created first, so that Pi writes to it from its very start.
    appendFileSync(log, "", { mode: 0o600 });
    const own = item ? ["bash", "read", "write", "edit", ...commandsFor("worker")] : commandsFor("assistant");
    const tools = [...own, "mcp__*"].join(",");
    const mcp = Object.keys(setting.profile.mcp).length > 0 ? ["--extension", "builtin:mcp"] : [];
    const extensions = [...mcp, "--extension", packageFile("dist/extension.ts")];
    const flags = [...extensions, "--model", model, "--session", log, "--tools", tools];
    return { argv: [...command(), ...unattended, ...flags], env, cwd: folder };
  },

  ring: (session, pane, message) => session.type(pane, ringOf(message)),
  facts: factsIn,
  reply: replyIn,
};

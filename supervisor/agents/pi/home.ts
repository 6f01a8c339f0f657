import { mkdirSync, rmSync, symlinkSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { providerOf } from "../../../src/core/lookup.ts";
import { splitLevel } from "../../../src/core/workers/named-model.ts";
import { writeWhole } from "../../../src/files.ts";
import { plainEnvironment } from "../../../src/jail/environment.ts";
import { cacheFolder } from "../../../src/paths.ts";
import { loginFile } from "../../../src/profile/keys.ts";
import type { Profile, Provider } from "../../../src/profile/schema.ts";
import { declaredModels, findModel, type Listing, priceOf } from "../../../src/workers/prices.ts";
import type { Setting } from "../agent.ts";
import { listedModels } from "../catalogue.ts";
import { accessFor } from "./access.ts";

const settings = {
  quietStartup: true,
  // Retries and their cost are the supervisor's to decide.
  retry: { enabled: false },
  // Cache warming would spend money while idle.
  cacheWarming: "off",
  doubleEscapeAction: "none",
  steeringMode: "all",
};

/** Writes a Pi configuration of the worker's own, and returns its whole environment: one provider's key, and no other. */
export function makeHome({ profile }: Setting, folder: string, model: string): Record<string, string> {
  const provider = providerOf(model);
  const home = join(folder, "pi");
  const declared = profile.providers[provider];
  const { login, variables, settings: access } = accessFor(profile, provider);
  const providers =
    declared || access.baseUrl
      ? { [provider]: { ...access, api: declared?.api, models: modelsFor(model, declared), ...declared?.pi } }
      : {};

  writeWhole(join(home, "settings.json"), JSON.stringify(settings));
  writeWhole(join(home, "models.json"), JSON.stringify({ providers }));
  writeWhole(join(home, "mcp.json"), JSON.stringify({ mcpServers: mcpServers(profile, Object.keys(variables)) }));
  const [auth, compiled] = [join(home, "auth.json"), join(folder, "tmp/jiti")];
  for (const link of [auth, compiled]) rmSync(link, { force: true });
  // A link, so that a token that Pi renews stays good for the user too.
  if (login) symlinkSync(loginFile(), auth);
  // Pi compiles itself and our extension as it starts. Sharing the results saves each worker a second.
  for (const made of [join(folder, "tmp"), cacheFolder("jiti")]) mkdirSync(made, { recursive: true, mode: 0o700 });
  symlinkSync(cacheFolder("jiti"), compiled);

  return {
    ...plainEnvironment(),
    ...variables,
    // A cloud provider finds its credentials under the user's home.
    HOME: /^(amazon-bedrock|google-vertex)$/.test(provider) ? homedir() : home,
    TERM: "xterm-256color",
    TMPDIR: join(folder, "tmp"),
    NODE_COMPILE_CACHE: cacheFolder("compiled"),
    PI_CODING_AGENT_DIR: home,
  };
}

/** Pi hands a server its own environment, so `env` removes the key and the path of Pi's login. */
function mcpServers({ mcp, root }: Profile, keyVariables: string[]): object {
  const hidden = [...keyVariables, "PI_CODING_AGENT_DIR"].flatMap((name) => ["-u", name]);
  return Object.fromEntries(
    Object.entries(mcp).map(([name, { command }]) => [
      name,
      { command: "env", args: [...hidden, `HOME=${homedir()}`, "sh", "-c", command], cwd: root, exposure: "direct" },
    ]),
  );
}

/** A declared model replaces Pi's own entry, so what the profile leaves out is copied from that. */
function modelsFor(model: string, declared: Provider | undefined): Listing[] | undefined {
  const provider = providerOf(model);
  const [name, level] = splitLevel(model);
  const models = declaredModels(declared).map(({ id, cost, contextWindow }) => {
    const listed = findModel(listedModels(provider), id);
    // Pi ignores the level of a model that is not marked as one that thinks.
    const thinking = level && name === `${provider}/${id}` && { reasoning: true, ...listed?.thinking };
    return { id, cost: cost ?? priceOf(listed), contextWindow: contextWindow ?? listed?.contextWindow, ...thinking };
  });
  return models.length > 0 ? models : undefined;
}

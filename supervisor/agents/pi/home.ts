import { mkdirSync, rmSync, symlinkSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { writeWhole } from "../../../src/files.ts";
import { plainEnvironment, variablesLike } from "../../../src/jail/environment.ts";
import { cacheFolder } from "../../../src/paths.ts";
import { hasLogin, loginFile, namedKey, usualVariables } from "../../../src/profile/keys.ts";
import type { Profile, Provider } from "../../../src/profile/schema.ts";
import type { Setting } from "../agent.ts";

const settings = {
  quietStartup: true,
  // Retries and their cost are the supervisor's to decide.
  retry: { enabled: false },
  // Cache warming would spend money while idle.
  cacheWarming: "off",
  doubleEscapeAction: "none",
  steeringMode: "all",
};

const keyVariable = "PIPELINE_PROVIDER_KEY";

/** Writes a Pi configuration of the worker's own, and returns its whole environment: one provider's key, and no other. */
export function makeHome({ profile }: Setting, folder: string, provider: string): Record<string, string> {
  const home = join(folder, "pi");
  const declared = profile.providers[provider];
  const usual = variablesLike(new RegExp(`^(${usualVariables(provider).join("|")})$`));
  const named = namedKey(profile, provider);
  const login = !named && hasLogin(provider);
  // A server on the user's own machine may want no key, but Pi calls nothing without one.
  const key = named ?? (declared?.base_url && !login ? (Object.values(usual)[0] ?? "none") : undefined);

  writeWhole(join(home, "settings.json"), JSON.stringify(settings));
  writeWhole(
    join(home, "models.json"),
    JSON.stringify({ providers: declared ? { [provider]: forPi(declared, key) } : {} }),
  );
  writeWhole(join(home, "mcp.json"), JSON.stringify({ mcpServers: mcpServers(profile, Object.keys(usual)) }));
  const [auth, compiled] = [join(home, "auth.json"), join(folder, "tmp/jiti")];
  for (const link of [auth, compiled]) rmSync(link, { force: true });
  // A link, so that a token that Pi renews stays good for the user too.
  if (login) symlinkSync(loginFile(), auth);
  // Pi compiles itself and our extension as it starts. Sharing the results saves each worker a second.
  for (const made of [join(folder, "tmp"), cacheFolder("jiti")]) mkdirSync(made, { recursive: true, mode: 0o700 });
  symlinkSync(cacheFolder("jiti"), compiled);

  return {
    ...plainEnvironment(),
    ...(key ? { [keyVariable]: key } : usual),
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
  const hidden = [keyVariable, ...keyVariables, "PI_CODING_AGENT_DIR"].flatMap((name) => ["-u", name]);
  return Object.fromEntries(
    Object.entries(mcp).map(([name, { command }]) => [
      name,
      { command: "env", args: [...hidden, `HOME=${homedir()}`, "sh", "-c", command], cwd: root, exposure: "direct" },
    ]),
  );
}

function forPi({ base_url, api, models, pi }: Provider, key: string | undefined): object {
  const listed = models.map(({ id, context_window, cost }) => ({
    id,
    contextWindow: context_window,
    cost: cost && { input: cost.input, output: cost.output, cacheRead: cost.cache_read, cacheWrite: cost.cache_write },
  }));
  return {
    baseUrl: base_url,
    api,
    apiKey: key && `$${keyVariable}`,
    models: listed.length > 0 ? listed : undefined,
    ...pi,
  };
}

import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { variablesLike } from "../../../src/jail/environment.ts";
import { claudeLoginFile, gatewayFor, keyVariable, namedKey } from "../../../src/profile/keys.ts";
import type { Profile } from "../../../src/profile/schema.ts";

export const provider = "claude-code";

/** By the variable that turns a cloud on: its settings. */
const clouds = {
  CLAUDE_CODE_USE_BEDROCK: /^(AWS_\w+|ANTHROPIC_BEDROCK_\w+|CLAUDE_CODE_SKIP_BEDROCK_AUTH)$/,
  CLAUDE_CODE_USE_VERTEX:
    /^(ANTHROPIC_VERTEX_\w+|CLOUD_ML_REGION|VERTEX_REGION_\w+|GOOGLE_APPLICATION_CREDENTIALS|(GOOGLE_CLOUD|GCLOUD)_\w*PROJECT|CLOUDSDK_CONFIG|CLAUDE_CODE_SKIP_VERTEX_AUTH)$/,
  CLAUDE_CODE_USE_FOUNDRY: /^(ANTHROPIC_FOUNDRY_\w+|AZURE_(CLIENT|TENANT)_\w+|CLAUDE_CODE_SKIP_FOUNDRY_AUTH)$/,
};
/** What a gateway or a cloud needs beside its address: its headers, and its own names for models. */
const companions =
  /^(ANTHROPIC_(CUSTOM_HEADERS|DEFAULT_[A-Z]+_MODEL|SMALL_FAST_MODEL\w*)|CLAUDE_CODE_DISABLE_EXPERIMENTAL_BETAS)$/;

/**
 * The variables that let Claude Code call a model. A credential and the address that it is for come from one place, the
 * profile or the environment, so that no token reaches another's host.
 */
export function accessFor(profile: Profile): Record<string, string> | undefined {
  const { base_url } = profile.providers[provider] ?? {};
  const address: Record<string, string> = base_url ? { ANTHROPIC_BASE_URL: base_url } : {};
  const named = namedKey(profile, provider);
  if (named) return { ...address, [keyVariable]: named };

  const cloud = Object.entries(clouds).find(([name]) => /^(1|true|yes|on)$/i.test(process.env[name] ?? ""));
  if (cloud && !base_url) {
    const [name, settings] = cloud;
    const token = variablesLike(/^CLAUDE_CODE_SKIP_\w+_AUTH$/);
    // A cloud finds its credentials under the user's home. A gateway before it takes a token in their place.
    const forGateway = Object.keys(token).length > 0 ? variablesLike(/^ANTHROPIC_AUTH_TOKEN$/) : {};
    return { [name]: "1", ...variablesLike(settings), ...variablesLike(companions), ...forGateway, HOME: homedir() };
  }

  const { ANTHROPIC_API_KEY: key, ...tokens } = variablesLike(
    /^(ANTHROPIC_(API_KEY|AUTH_TOKEN)|CLAUDE_CODE_OAUTH_TOKEN)$/,
  );
  const hasKey = Boolean(key) || Object.keys(tokens).length > 0;
  // With no key of the environment's in use, the profile's address simply wins.
  const gateway = hasKey || !base_url ? gatewayFor(profile, provider) : undefined;
  const route = {
    ...(gateway || !base_url ? variablesLike(companions) : {}),
    ...(gateway ? { ANTHROPIC_BASE_URL: gateway } : address),
  };
  if (key) return { ...route, ...(gateway ? variablesLike(/^ANTHROPIC_AUTH_TOKEN$/) : {}), [keyVariable]: key };
  if (hasKey) return { ...route, ...tokens };
  // The login stays where it is, so a token that is renewed stays good for the user too. A Mac's is in its keychain.
  if (existsSync(claudeLoginFile()) || process.platform === "darwin")
    return { ...route, CLAUDE_SECURESTORAGE_CONFIG_DIR: process.env.CLAUDE_CONFIG_DIR ?? "", HOME: homedir() };
  return gateway || base_url ? { ...route, [keyVariable]: "none" } : undefined;
}

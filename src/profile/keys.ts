import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { Refusal } from "../errors.ts";
import { readJson, readText } from "../files.ts";
import { tokenFiles, tokenSecrets } from "../forge/token.ts";
import { pathIn } from "./load.ts";
import type { Profile } from "./schema.ts";

/** Where Pi's name for a provider's variable is not `<PROVIDER>_API_KEY`, or it reads more than one. */
const unusualVariables: Record<string, string[]> = {
  anthropic: ["ANTHROPIC_API_KEY", "ANTHROPIC_OAUTH_TOKEN", "ANTHROPIC_AUTH_TOKEN"],
  google: ["GEMINI_API_KEY"],
  "google-vertex": [
    "GOOGLE_CLOUD_API_KEY",
    "GOOGLE_CLOUD_PROJECT",
    "GOOGLE_CLOUD_LOCATION",
    "GOOGLE_APPLICATION_CREDENTIALS",
    "GCLOUD_PROJECT",
  ],
  "amazon-bedrock": [
    "AWS_BEARER_TOKEN_BEDROCK",
    "AWS_PROFILE",
    "AWS_ACCESS_KEY_ID",
    "AWS_SECRET_ACCESS_KEY",
    "AWS_SESSION_TOKEN",
    "AWS_REGION",
    "AWS_DEFAULT_REGION",
    "AWS_CONFIG_FILE",
    "AWS_SHARED_CREDENTIALS_FILE",
    "AWS_ROLE_ARN",
    "AWS_WEB_IDENTITY_TOKEN_FILE",
    "AWS_CONTAINER_CREDENTIALS_FULL_URI",
    "AWS_CONTAINER_CREDENTIALS_RELATIVE_URI",
    "AWS_CONTAINER_AUTHORIZATION_TOKEN",
    "AWS_CONTAINER_AUTHORIZATION_TOKEN_FILE",
    "AWS_ENDPOINT_URL",
    "AWS_ENDPOINT_URL_BEDROCK_RUNTIME",
    "AWS_BEDROCK_SKIP_AUTH",
  ],
  azure: [
    "AZURE_OPENAI_API_KEY",
    "AZURE_OPENAI_BASE_URL",
    "AZURE_OPENAI_RESOURCE_NAME",
    "AZURE_OPENAI_API_VERSION",
    "AZURE_OPENAI_DEPLOYMENT_NAME_MAP",
  ],
  "cloudflare-ai-gateway": ["CLOUDFLARE_API_KEY", "CLOUDFLARE_ACCOUNT_ID", "CLOUDFLARE_GATEWAY_ID"],
  "cloudflare-workers-ai": ["CLOUDFLARE_API_KEY", "CLOUDFLARE_ACCOUNT_ID"],
  "github-copilot": ["COPILOT_GITHUB_TOKEN"],
  huggingface: ["HF_TOKEN"],
  "kimi-coding": ["KIMI_API_KEY"],
  moonshotai: ["MOONSHOT_API_KEY"],
  "opencode-go": ["OPENCODE_API_KEY"],
  "vercel-ai-gateway": ["AI_GATEWAY_API_KEY"],
};

export const usualVariables = (provider: string): string[] =>
  unusualVariables[provider] ?? [`${provider.toUpperCase().replaceAll(/\W/g, "_")}_API_KEY`];

/** The variable that says which host a provider's usual key is for. */
const addressVariables: Record<string, string> = {
  anthropic: "ANTHROPIC_BASE_URL",
  "claude-code": "ANTHROPIC_BASE_URL",
  openai: "OPENAI_BASE_URL",
};

/** The address that goes with a key from the environment. Throws if the profile would send that key elsewhere. */
export function gatewayFor(profile: Profile, provider: string): string | undefined {
  const variable = addressVariables[provider];
  const gateway = variable && process.env[variable];
  if (!gateway) return undefined;
  const { base_url = gateway } = profile.providers[provider] ?? {};
  if (URL.parse(base_url)?.origin !== URL.parse(gateway)?.origin)
    throw new Refusal(
      `The key in the environment is for ${variable}, and providers.${provider}.base_url names another host. Set providers.${provider}.key_env or key_file, or unset ${variable}.`,
    );
  return base_url;
}

/** The user's own Pi logins. */
export const loginFile = (): string =>
  join(process.env.PI_CODING_AGENT_DIR || join(homedir(), ".pi/agent"), "auth.json");

/** The user's own Claude Code login. */
export const claudeLoginFile = (): string =>
  join(process.env.CLAUDE_CONFIG_DIR || join(homedir(), ".claude"), ".credentials.json");

export const hasLogin = (provider: string): boolean => provider in (readJson<object>(loginFile()) ?? {});

/** The key that the profile names for a provider, if it names one. */
export function namedKey(profile: Profile, provider: string): string | undefined {
  const { key_file, key_env } = profile.providers[provider] ?? {};
  if (key_file) {
    const file = pathIn(profile, key_file);
    const key = existsSync(file) && readText(file).trim();
    if (!key) throw new Refusal(`providers.${provider}.key_file: ${file} is missing or empty`);
    return key;
  }
  if (key_env && !process.env[key_env]) throw new Refusal(`providers.${provider}.key_env: ${key_env} is not set`);
  return key_env && process.env[key_env];
}

/** Every file that holds a credential of the pipeline's. */
export const keyFiles = (profile: Profile): string[] => [
  loginFile(),
  claudeLoginFile(),
  ...tokenFiles(profile),
  ...(profile.notify.ntfy_token_file ? [pathIn(profile, profile.notify.ntfy_token_file)] : []),
  ...Object.values(profile.providers).flatMap(({ key_file }) => (key_file ? [pathIn(profile, key_file)] : [])),
];

export function isSecretVariable(profile: Profile, name: string): boolean {
  const named = Object.values(profile.providers).some(({ key_env }) => key_env === name);
  return named || /(API_KEY|ACCESS_KEY|_TOKEN|_SECRET|PASSWORD|CUSTOM_HEADERS)(_|$)/.test(name);
}

/** The keys and tokens within the supervisor's reach, which must never be written anywhere. */
export function secretsOf(profile: Profile): string[] {
  const variables = Object.entries(process.env).flatMap(([name, value]) =>
    isSecretVariable(profile, name) ? [value ?? ""] : [],
  );
  const files = keyFiles(profile)
    .filter((file) => existsSync(file))
    .map((file) => readText(file).trim());
  const inFiles = files.flatMap((text) =>
    text.startsWith("{")
      ? [...text.matchAll(/"(?:key|access|refresh)(?:Token)?": *"([^"]+)"/g)].map((match) => match[1] ?? "")
      : [text],
  );
  // A very short value is a placeholder, and hiding it would garble ordinary text.
  return [...new Set([...variables, ...inFiles, ...tokenSecrets(profile)])].filter((secret) => secret.length >= 12);
}

export const redact = (text: string, secrets: string[]): string =>
  secrets.reduce((clean, secret) => clean.replaceAll(secret, "[redacted]"), text);

/** The variable in which an agent is given a key that the profile names. */
export const keyVariable = "PIPELINE_PROVIDER_KEY";

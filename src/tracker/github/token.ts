import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { Refusal } from "../../errors.ts";
import { readText } from "../../files.ts";
import { configFile } from "../../paths.ts";
import { pathIn } from "../../profile/load.ts";
import type { Profile } from "../../profile/schema.ts";

const fromGh = new Map<string, string | undefined>();

/** The token, if the profile uses GitHub and there is one. */
export function findToken(profile: Profile): string | undefined {
  const { kind, token_file } = profile.tracker;
  if (kind !== "github") return undefined;
  if (token_file) {
    const file = pathIn(profile, token_file);
    return (existsSync(file) && readText(file).trim()) || undefined;
  }
  return process.env.GITHUB_TOKEN?.trim() || process.env.GH_TOKEN?.trim() || askGh(siteOf(profile).host);
}

export function tokenOf(profile: Profile): string {
  const token = findToken(profile);
  if (token && /^[!-~]+$/.test(token)) return token;
  if (token) throw new Refusal("The GitHub token has a space or an odd character in it. Give the token alone.");
  const { token_file } = profile.tracker;
  throw new Refusal(
    token_file
      ? `tracker.token_file: ${pathIn(profile, token_file)} is missing or empty`
      : "There is no GitHub token. Set GITHUB_TOKEN or tracker.token_file, or run `gh auth login`.",
  );
}

/** The files that may hold the token. */
export function tokenFiles(profile: Profile): string[] {
  const { kind, token_file } = profile.tracker;
  if (kind !== "github") return [];
  const gh = process.env.GH_CONFIG_DIR || configFile("gh");
  return [join(gh, "hosts.yml"), ...(token_file ? [pathIn(profile, token_file)] : [])];
}

/** The token, plain and encoded, for redaction. */
export function tokenSecrets(profile: Profile): string[] {
  const token = findToken(profile);
  return token ? [token, basic(token)] : [];
}

/** Variables with which git sends the token to GitHub's own host and no other. It is in no URL, argument or file. */
export function gitAccess(profile: Profile): Record<string, string> {
  const token = findToken(profile);
  if (!token) return {};
  const key = `http.${siteOf(profile).origin}/.extraHeader`;
  return {
    GIT_CONFIG_COUNT: "2",
    // An empty value drops the user's own headers: GitHub refuses a request with two tokens.
    GIT_CONFIG_KEY_0: key,
    GIT_CONFIG_VALUE_0: "",
    GIT_CONFIG_KEY_1: key,
    GIT_CONFIG_VALUE_1: `Authorization: Basic ${basic(token)}`,
  };
}

const basic = (token: string): string => Buffer.from(`x-access-token:${token}`).toString("base64");

/** Where the repositories are: github.com for api.github.com, and the API's own host on Enterprise Server. */
const siteOf = ({ tracker }: Profile): URL => new URL(tracker.api_url.replace(/\/\/api\.(?=[^/]+\/?$)/, "//"));

function askGh(host: string): string | undefined {
  if (!fromGh.has(host)) {
    const ran = spawnSync("gh", ["auth", "token", "--hostname", host], { encoding: "utf8", timeout: 10_000 });
    fromGh.set(host, (ran.status === 0 && ran.stdout.trim()) || undefined);
  }
  return fromGh.get(host);
}

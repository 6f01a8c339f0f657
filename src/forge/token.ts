import { existsSync } from "node:fs";
import { Refusal } from "../errors.ts";
import { readText } from "../files.ts";
import { pathIn } from "../profile/load.ts";
import type { Profile } from "../profile/schema.ts";
import { kindOf, siteOf } from "./kinds.ts";

/** The token, if the profile uses a forge and there is one. One forge's variables are never sent to another. */
export function findToken(profile: Profile): string | undefined {
  const { kind, token_file } = profile.tracker;
  if (kind === "local") return undefined;
  if (token_file) {
    const file = pathIn(profile, token_file);
    return (existsSync(file) && readText(file).trim()) || undefined;
  }
  const { tokenVariables, login } = kindOf(profile);
  return tokenVariables.map((name) => process.env[name]?.trim()).find(Boolean) ?? login?.token(siteOf(profile).host);
}

export function tokenOf(profile: Profile): string {
  const token = findToken(profile);
  if (token && /^[!-~]+$/.test(token)) return token;
  const { name, tokenVariables, login } = kindOf(profile);
  if (token) throw new Refusal(`The ${name} token has a space or an odd character in it. Give the token alone.`);
  const { token_file } = profile.tracker;
  throw new Refusal(
    token_file
      ? `tracker.token_file: ${pathIn(profile, token_file)} is missing or empty`
      : `There is no ${name} token. Set ${tokenVariables[0]} or tracker.token_file${login ? `, or run \`${login.command}\`` : ""}.`,
  );
}

/** The files that may hold the token. */
export function tokenFiles(profile: Profile): string[] {
  const { kind, token_file } = profile.tracker;
  if (kind === "local") return [];
  return [kindOf(profile).login?.file() ?? [], token_file ? pathIn(profile, token_file) : []].flat();
}

/** The token, plain and encoded, for redaction. */
export function tokenSecrets(profile: Profile): string[] {
  const token = findToken(profile);
  return token ? [token, basic(token)] : [];
}

/** Variables with which git sends the token to the forge's own host and no other. It is in no URL, argument or file. */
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

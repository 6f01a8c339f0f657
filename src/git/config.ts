import { homedir } from "node:os";
import { resolve } from "node:path";
import { fields, gitIn, ownSettings } from "./git.ts";

/** Git's settings in the order that it reads them. A key's section and name are in lower case. */
export type Config = [key: string, value: string][];

/** The settings that apply in a folder, from every scope, with includes resolved as git resolves them there. */
export async function readConfig(folder: string): Promise<Config> {
  // Git lists the settings of our own command line last.
  return (await parseConfig(gitIn(folder)(["config", "--list", "-z"]))).slice(0, -ownSettings.length);
}

/** Reads what `git config --list -z` prints. */
export async function parseConfig(output: Promise<string>): Promise<Config> {
  return (await fields(output)).map((row) => {
    const [key = "", ...lines] = row.split("\n");
    return [key, lines.length > 0 ? lines.join("\n") : "true"];
  });
}

/** Settings as the text of a file. */
export function configText(settings: Config): string {
  const quoted = (text: string): string =>
    `"${text.replaceAll(/["\\]/g, String.raw`\$&`).replaceAll("\n", String.raw`\n`)}"`;
  const rows = settings.map(([key, value]) => {
    const [section, ...rest] = key.split(".");
    const name = rest.pop();
    return `[${section}${rest.length > 0 ? ` ${quoted(rest.join("."))}` : ""}]\n\t${name} = ${quoted(value)}\n`;
  });
  return rows.join("");
}

export const setting = (config: Config, key: string): string | undefined =>
  config.findLast(([name]) => name === key)?.[1];

export const absolutePath = (folder: string, path: string): string =>
  resolve(folder, path.replace(/^~(?=\/)/, homedir()));

export function settingPath(config: Config, key: string, checkout: string): string | undefined {
  const path = setting(config, key);
  return path ? absolutePath(checkout, path) : undefined;
}

export const isOn = (config: Config, key: string): boolean =>
  /^(true|yes|on|-?[1-9])/i.test(setting(config, key) ?? "");

/**
 * The settings that say how to reach a remote and how to sign. The rest could change what our commands print or do.
 * `url.*` is left out because addresses are rewritten once, by `rewrite`, and git would rewrite them again.
 */
const carried =
  /^(credential|gpg|http|lfs|protocol|ssh|user)\.|^core\.(sshcommand|askpass|gitproxy)$|^push\.(pushoption|gpgsign)$/;

export const carriedSettings = (config: Config): Config => config.filter(([key]) => carried.test(key));

/** What a project's tests may rely on when they make repositories of their own. None of these holds a credential. */
const forTests = /^(init\.defaultbranch|protocol\.file\.allow|pull\.(rebase|ff)|push\.(default|autosetupremote))$/;

/** The settings that stand in for the user's global ones, where their home is hidden. */
export function defaultsIn({ config, identity }: { config: Config; identity: Record<string, string> }): Config {
  const { GIT_COMMITTER_NAME: name = "", GIT_COMMITTER_EMAIL: email = "" } = identity;
  return [["user.name", name], ["user.email", email], ...config.filter(([key]) => forTests.test(key))];
}

/** Settings as variables, so that a credential among them is in no file or argument. Those in `last` win. */
export function asVariables(config: Config, last: Record<string, string> = {}): Record<string, string> {
  const own = config.flatMap(([key, value], index) => [
    [`GIT_CONFIG_KEY_${index}`, key],
    [`GIT_CONFIG_VALUE_${index}`, value],
  ]);
  const shifted = Object.entries(last).map(([name, value]) => [
    name.replace(/(?<=^GIT_CONFIG_\w+_)\d+$/, (index) => String(Number(index) + config.length)),
    value,
  ]);
  const count = config.length + Number(last.GIT_CONFIG_COUNT ?? 0);
  return { ...Object.fromEntries([...own, ...shifted]), GIT_CONFIG_COUNT: String(count) };
}

/** An address as git would use it: the longest `insteadOf` applies, but for a push any `pushInsteadOf` comes first. */
export function rewrite(config: Config, url: string, purpose: "fetch" | "push"): string {
  for (const suffix of purpose === "push" ? [".pushinsteadof", ".insteadof"] : [".insteadof"]) {
    const rules = config.filter(
      ([key, start]) => key.startsWith("url.") && key.endsWith(suffix) && url.startsWith(start),
    );
    const [longest] = rules.sort(([, a], [, b]) => b.length - a.length);
    if (longest) return longest[0].slice("url.".length, -suffix.length) + url.slice(longest[1].length);
  }
  return url;
}

/** The variables that give a commit the author and committer that the user's own commits have. */
export function identityIn(config: Config): Record<string, string> {
  const fallback = { name: "pipeline", email: process.env.EMAIL || "pipeline@localhost" };
  const pairs = ["author", "committer"].flatMap((role) =>
    Object.entries(fallback).map(([part, otherwise]) => {
      const variable = `GIT_${role}_${part}`.toUpperCase();
      const configured = setting(config, `${role}.${part}`) || setting(config, `user.${part}`);
      return [variable, process.env[variable] || configured || otherwise];
    }),
  );
  return Object.fromEntries(pairs);
}

type Checkout = { config: Config; remote: { checkout: string | null; gitFolder: string | null } };

/** Where the user's own commits find their hooks. */
export const hooksFolder = ({ config, remote: { checkout, gitFolder } }: Checkout): string | undefined =>
  checkout && gitFolder ? (settingPath(config, "core.hookspath", checkout) ?? resolve(gitFolder, "hooks")) : undefined;

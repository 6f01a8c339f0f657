import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { configFile } from "../../paths.ts";
import type { Kind } from "../kind.ts";

const fromGh = new Map<string, string | undefined>();

export const github: Kind = {
  name: "GitHub",
  tokenVariables: ["GITHUB_TOKEN", "GH_TOKEN"],
  login: {
    command: "gh auth login",
    token: askGh,
    file: () => join(process.env.GH_CONFIG_DIR || configFile("gh"), "hosts.yml"),
  },
  // An Enterprise Server refuses a version that is newer than itself. We use only what both versions have.
  headers: (apiUrl) => ({ "x-github-api-version": apiUrl.endsWith("/api/v3") ? "2022-11-28" : "2026-03-10" }),
  page: { parameter: "per_page", size: 100 },
  fileLink: (_site, branch, path) => `../blob/${branch}/${path}?raw=true`,
  workflowFolders: [".github/workflows"],
  runsApiScripts: true,
};

function askGh(host: string): string | undefined {
  if (!fromGh.has(host)) {
    const ran = spawnSync("gh", ["auth", "token", "--hostname", host], { encoding: "utf8", timeout: 10_000 });
    fromGh.set(host, (ran.status === 0 && ran.stdout.trim()) || undefined);
  }
  return fromGh.get(host);
}

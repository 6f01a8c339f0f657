import { networkFetch } from "./fetch.ts";

/** The keys of `[tracker]` that name a repository on a forge. */
export type ForgeSettings = { kind: "github" | "gitea"; repo: string; api_url?: string };

const remoteUrl =
  /^(?:(?<scheme>[\w+]+):\/\/)?(?:[^@/]+@)?(?<host>[\w.-]+)(?<port>:\d+(?=\/.+\/))?[:/]\/?(?<folder>(?:[\w.~-]+\/)*?)(?<repo>[\w.-]+\/[\w.-]+?)(?:\.git)?\/?$/;
const otherForges = /(^|\.)(gitlab\.com|bitbucket\.org|sr\.ht|azure\.com)$/;
const patience = 3000;

/** Recognises a git remote on a forge. Gitea and Forgejo can be on any host, so that is asked, with no token. */
export async function forgeAt(url: string): Promise<ForgeSettings | undefined> {
  const { scheme = "", host: written = "", port = "", folder = "", repo } = remoteUrl.exec(url)?.groups ?? {};
  const host = written.toLowerCase();
  // Without a colon it is a path.
  if (!repo || !url.includes(":") || otherForges.test(host)) return undefined;
  if (/^(ssh\.|www\.)?github\.com$/.test(host)) return { kind: "github", repo };
  const site = /^https?$/i.test(scheme) ? `${scheme.toLowerCase()}://${host}${port}/${folder}` : `https://${host}/`;
  const api_url = `${site}api/v1`;
  const isGitea = ["codeberg.org", "gitea.com"].includes(host) || (await answersAsGitea(api_url));
  return isGitea ? { kind: "gitea", repo, api_url } : undefined;
}

async function answersAsGitea(apiUrl: string): Promise<boolean> {
  try {
    const fetch = await networkFetch();
    const reply = await fetch(`${apiUrl}/version`, { signal: AbortSignal.timeout(patience) });
    const { version, message } = (await reply.json()) as { version?: string; message?: string };
    // A private server says only that it wants a login.
    return reply.ok ? /^\d+\.\d+/.test(version ?? "") : /only signed in user/i.test(message ?? "");
  } catch {
    return false;
  }
}

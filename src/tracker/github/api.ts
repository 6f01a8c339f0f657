import type { Octokit } from "@octokit/rest";
import { LRUCache } from "lru-cache";
import { Outage, Refusal } from "../../errors.ts";
import { capped } from "../../limits.ts";
import { redact, secretsOf } from "../../profile/keys.ts";
import type { Profile } from "../../profile/schema.ts";
import { absent, connect, hasStatus, type Params, Rejection, type Reply } from "./client.ts";
import { inert, marker } from "./text.ts";
import { findToken } from "./token.ts";

export { hasStatus, Rejection };

export type Write<Data> = {
  /** The write in words, for a dry run to print, such as "comment on #3". */
  what: string;
  route: string;
  params: Params;
  /** Checks whether the write has already happened. If so, its result is returned and nothing is sent. */
  already?(): Promise<Data | undefined | null | false>;
};

export type Comment = { id: number; body?: string | null; user: { login: string } | null };

/** Routes are as in GitHub's docs, with `{owner}` and `{repo}` filled in. Calls throw an Outage or a Rejection. */
export type GitHub = {
  repo: { owner: string; repo: string };
  octokit: Octokit;
  read<Data>(route: string, params?: Params): Promise<Data>;
  /** Reads every page of a list, even one that GitHub wraps in an object, as it does check runs. */
  readAll<Row>(route: string, params?: Params): Promise<Row[]>;
  /** Every write goes through here. A dry run gives undefined. */
  write<Data = unknown>(write: Write<Data>): Promise<Data | undefined>;
  comments(number: number | string): Promise<Comment[]>;
  /** Comments at most once for each key. Mentions and closing keywords in the text are disabled. */
  comment(number: number | string, key: string, text: string): Promise<void>;
  /** Whether someone's words may reach a prompt. */
  isAllowed(login: string | null | undefined): Promise<boolean>;
  me(): Promise<string>;
};

export const issuesRoute = "/repos/{owner}/{repo}/issues";
export const issueRoute = `${issuesRoute}/{issue_number}`;

const opened = new Map<string, Promise<GitHub>>();
const pageSize = 100;
const longestComment = 60_000;
const mostCached = 5000;
const longestLag = 120_000;
const trustPermissionFor = 300_000;

/** One client for each repository and token, so that all callers share its cache and its rate limit. */
export function openGitHub(profile: Profile): Promise<GitHub> {
  const key = JSON.stringify([profile.tracker, findToken(profile)]);
  if (!opened.has(key)) opened.set(key, open(profile));
  return opened.get(key) as Promise<GitHub>;
}

async function open(profile: Profile): Promise<GitHub> {
  const { tracker } = profile;
  const [owner, name] = tracker.repo?.split("/") ?? [];
  if (!owner || !name) throw new Refusal('This needs tracker.kind = "github" and tracker.repo.');
  const repo = { owner, repo: name };
  const { octokit, send } = await connect(profile);
  const replies = new LRUCache<string, Reply>({ max: mostCached });
  const canWrite = new LRUCache<string, boolean>({ max: mostCached, ttl: trustPermissionFor });
  /** Comments that were sent lately with no answer from GitHub, and so may exist without being listed yet. */
  const unanswered = new LRUCache<string, true>({ max: mostCached, ttl: longestLag });
  let account: string | undefined;

  const inRepo = (route: string, params: Params): Params =>
    route.includes("{owner}") ? { ...repo, ...params } : params;

  /** Asks with the ETag of the last reply, since a 304 does not count against the rate limit. */
  async function get(route: string, params: Params = {}): Promise<Reply> {
    const key = JSON.stringify([route, params]);
    const known = replies.get(key);
    const headers = { ...(params.headers as object), ...(known && { "if-none-match": known.headers.etag }) };
    const fresh = await send(route, inRepo(route, { ...params, headers }));
    const reply = known && fresh.status === 304 ? known : fresh;
    if (reply.headers.etag) replies.set(key, reply);
    return reply;
  }

  const github: GitHub = {
    repo,
    octokit,
    read: async <Data>(route: string, params: Params = {}) => (await get(route, params)).data as Data,

    readAll<Row>(route: string, params: Params = {}) {
      let page = 1;
      const endpoint = () => octokit.request.endpoint(route, inRepo(route, { ...params, per_page: pageSize, page }));
      async function readPage({ url }: { url: string }): Promise<Omit<Reply, "status">> {
        const { data, headers } = await get(`GET ${url}`);
        const rows: unknown = Array.isArray(data) ? data : Object.values(data ?? {}).find(Array.isArray);
        if (!Array.isArray(rows))
          throw new Refusal(`${tracker.api_url} gives no list for ${route}. Check tracker.api_url.`);
        page += 1;
        // A full page that comes from the cache has its old links, though another page may follow it by now.
        const guess = rows.length === pageSize ? `<${endpoint().url}>; rel="next"` : "";
        return { data: rows, headers: { link: [headers.link, guess].join() } };
      }
      return octokit.paginate(Object.assign(readPage, { endpoint }) as never) as Promise<Row[]>;
    },

    async write<Data>({ what, route, params, already }: Write<Data>) {
      const found = await already?.();
      if (found) return found;
      if (tracker.dry_run) return void process.stderr.write(`dry run: would ${what}\n`);
      const clean = JSON.parse(redact(JSON.stringify(params), secretsOf(profile))) as Params;
      return (await send(route, inRepo(route, clean))).data as Data;
    },

    comments: (number) => github.readAll(`GET ${issueRoute}/comments`, { issue_number: Number(number) }),

    async comment(number, key, text) {
      const issue_number = Number(number);
      const sending = `${number} ${key}`;
      await github.write({
        what: `comment on #${number}: ${text.split("\n")[0]}`,
        route: `POST ${issueRoute}/comments`,
        params: { issue_number, body: `${capped(inert(text), longestComment)}\n\n${marker(key)}` },
        async already() {
          const listed = await github.comments(number);
          for (const { body, user } of listed)
            if (body?.includes(marker(key)) && (await github.isAllowed(user?.login))) return true;
          if (unanswered.has(sending)) {
            const { comments } = await github.read<{ comments: number }>(`GET ${issueRoute}`, { issue_number });
            if (comments > listed.length) throw new Outage(`GitHub's list of the comments on #${number} is behind`);
          }
          unanswered.set(sending, true);
          return false;
        },
      });
      unanswered.delete(sending);
    },

    async isAllowed(who) {
      const login = who?.toLowerCase();
      if (!login) return false;
      if (login === (await github.me()).toLowerCase()) return true;
      if (!tracker.allowed_users.some((user) => user.toLowerCase() === login)) return false;
      const known = canWrite.get(login);
      if (known !== undefined) return known;
      const route = "GET /repos/{owner}/{repo}/collaborators/{username}/permission";
      const found = await github.read<{ permission: string }>(route, { username: who }).catch(absent(undefined));
      const can = ["admin", "maintain", "write"].includes(found?.permission ?? "none");
      canWrite.set(login, can);
      return can;
    },

    async me() {
      account ??= (await github.read<{ login: string }>("GET /user")).login;
      return account;
    },
  };
  return github;
}

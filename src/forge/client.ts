import { LRUCache } from "lru-cache";
import { Refusal } from "../errors.ts";
import { redact, secretsOf } from "../profile/keys.ts";
import type { Profile } from "../profile/schema.ts";
import { connect, type Params, Rejection, type Reply } from "./connection.ts";
import { kindOf } from "./kinds.ts";
import { allRows } from "./pages.ts";

/** `what` is the write in words, for a dry run to print, such as "comment on #3". */
type Write = { what: string; route: string; params: Params };

/** Routes are as in the forge's docs, with `{owner}` and `{repo}` filled in. Calls throw an Outage or a Refusal. */
export type Client = {
  baseUrl: string;
  repo: { owner: string; repo: string };
  read<Data>(route: string, params?: Params): Promise<Data>;
  /** Reads every page of a list, even one that is wrapped in an object, as check runs are. */
  readAll<Row>(route: string, params?: Params): Promise<Row[]>;
  /** Reads JSON or text that the server may lack, or keep from this token. */
  readOptional<Data>(route: string, params?: Params): Promise<Data | undefined>;
  /** Every write goes through here. A dry run gives undefined. */
  write<Data = unknown>(write: Write): Promise<Data | undefined>;
};

export const mostCached = 5000;

export async function openClient(profile: Profile): Promise<Client> {
  const { tracker } = profile;
  const [owner, name] = tracker.repo?.split("/") ?? [];
  if (!owner || !name) throw new Refusal("This needs a forge as tracker.kind, and tracker.repo.");
  const repo = { owner, repo: name };
  const connection = await connect(profile);
  const { baseUrl, send, urlOf } = connection;
  const { parameter, size } = kindOf(profile).page;
  const replies = new LRUCache<string, Reply>({ max: mostCached });

  const inRepo = (route: string, params: Params): Params =>
    route.includes("{owner}") ? { ...repo, ...params } : params;

  /** Asks with the ETag of the last reply, since a 304 does not count against the rate limit. */
  async function read(route: string, params: Params = {}): Promise<Reply> {
    const key = JSON.stringify([route, params]);
    const known = replies.get(key);
    const headers = known ? { "if-none-match": known.headers.etag } : {};
    const fresh = await send(route, inRepo(route, { ...params, headers }));
    const reply = known && fresh.status === 304 ? known : fresh;
    if (reply.headers.etag) replies.set(key, reply);
    return reply;
  }

  return {
    baseUrl,
    repo,
    read: async <Data>(route: string, params?: Params) => (await read(route, params)).data as Data,

    readAll: (route, params = {}) =>
      allRows(connection, {
        route,
        size,
        urlOf: (page) => urlOf(route, inRepo(route, { ...params, [parameter]: size, page })),
        read: (url) => read(`GET ${url}`),
      }),

    async readOptional<Data>(route: string, params: Params = {}) {
      try {
        const { data } = await send(route, inRepo(route, params), { anyText: true });
        return (data instanceof ArrayBuffer ? new TextDecoder().decode(data) : data) as Data;
      } catch (error) {
        if (error instanceof Rejection) return undefined;
        throw error;
      }
    },

    async write<Data>({ what, route, params }: Write) {
      if (tracker.dry_run) return void process.stderr.write(`dry run: would ${what}\n`);
      const clean = JSON.parse(redact(JSON.stringify(params), secretsOf(profile))) as Params;
      return (await send(route, inRepo(route, clean))).data as Data;
    },
  };
}

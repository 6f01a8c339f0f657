import type { Octokit } from "@octokit/rest";
import { messageOf, Outage, Refusal } from "../errors.ts";
import type { Profile } from "../profile/schema.ts";
import { networkFetch } from "./fetch.ts";
import { kindOf } from "./kinds.ts";
import { findToken, tokenOf } from "./token.ts";

export type Params = Record<string, unknown>;
export type Reply = { status: number; data: unknown; headers: Record<string, string | number | undefined> };

/** With `anyText`, a reply need not be JSON. */
type Send = (route: string, params: Params, options?: { anyText?: boolean }) => Promise<Reply>;
export type Connection = {
  baseUrl: string;
  send: Send;
  urlOf(route: string, params: Params): string;
  paginate: Octokit["paginate"];
};

/** A 4xx answer from the forge, which a retry will not change. `said` is its own message. */
export class Rejection extends Refusal {
  readonly status: number;
  readonly said: string;
  constructor(request: string, status: number, said: string) {
    super(`${request}: ${said}`);
    this.status = status;
    this.said = said;
  }
}

export const hasStatus = (error: unknown, ...statuses: number[]): error is Rejection =>
  error instanceof Rejection && statuses.includes(error.status);

/** A `catch` handler that returns `instead` if the thing is gone, the server lacks the endpoint, or it answers one of `also`. */
export const absent =
  <Instead>(instead: Instead, ...also: number[]) =>
  (error: unknown): Instead => {
    if (hasStatus(error, 404, 410, ...also)) return instead;
    throw error;
  };

/** The share of the hourly limit that is left for the user's own tools. */
const reserve = 0.1;
const timeout = 30_000;

/** The addresses that have answered this process properly. */
const proven = new Set<string>();

/**
 * Never retries a request. A temporary failure is an Outage, and nothing is sent while a rate limit lasts. Octokit serves
 * for every forge, since all that it is given is routes.
 */
export async function connect(profile: Profile): Promise<Connection> {
  let token = tokenOf(profile);
  const [rest, { throttling }, fetch] = await Promise.all([
    import("@octokit/rest"),
    import("@octokit/plugin-throttling"),
    networkFetch(),
  ]);
  const kind = kindOf(profile);
  const { name } = kind;
  const baseUrl = profile.tracker.api_url.replace(/\/+$/, "");
  let pause = { until: 0, why: "" };
  const pauseUntil = (until: number, why: string): void => {
    pause = { until, why: `${why}; waiting until ${new Date(until).toLocaleTimeString()}` };
  };
  const limited = (seconds: number): boolean => {
    pauseUntil(Date.now() + Math.max(seconds, 1) * 1000, `${name}'s rate limit is reached`);
    return false;
  };
  // The plugin spaces writes seconds apart, for limits that only GitHub's own hosts have by default.
  const unpaced = { key: () => ({ schedule: () => Promise.resolve() }) };
  const pacing: object = /\.(github|ghe)\.com$/.test(new URL(baseUrl).hostname)
    ? {}
    : { write: unpaced, notifications: unpaced };
  // Octokit would log each failed request, which `send` throws instead.
  const quiet = (): void => {};
  const octokit = new (rest.Octokit.plugin(throttling))({
    baseUrl,
    userAgent: "pipeline",
    log: { debug: quiet, info: quiet, warn: quiet, error: quiet },
    throttle: { onRateLimit: limited, onSecondaryRateLimit: limited, ...pacing },
    request: {
      // The timeout starts here, so that it leaves out any wait imposed by the throttling plugin.
      fetch: (url: string, init: RequestInit) => fetch(url, { ...init, signal: AbortSignal.timeout(timeout) }),
    },
  });

  // The token's file may be replaced at any time. While it is missing, the last token serves.
  octokit.hook.before("request", ({ headers }) => {
    if (findToken(profile)) token = tokenOf(profile);
    const authorization = `${token.split(".").length === 3 ? "bearer" : "token"} ${token}`;
    Object.assign(headers, kind.headers(baseUrl), { authorization });
  });

  function keepReserve({ headers }: Reply): void {
    const header = (part: string): number => Number(headers[`x-ratelimit-${part}`]);
    if (header("remaining") < header("limit") * reserve)
      pauseUntil(header("reset") * 1000, `the rest of ${name}'s rate limit is left for you`);
  }

  /** Before the first good reply, this is a wrong setting. After it, it counts as an outage, so that no item stops. */
  const unusable = (message: string): Error => (proven.has(baseUrl) ? new Outage(message) : new Refusal(message));

  // The page is left out: anybody may have written it. Nor is a proxy's 404 a sign that an issue is gone.
  const notTheApi = (status: number): Error =>
    unusable(
      `${baseUrl} answers ${status} with a page that is not ${name}'s API. Check tracker.api_url, and any proxy.`,
    );

  function failure(error: unknown, route: string, anyText: boolean): Error {
    const { response } = error as { response?: Reply };
    if (!response) return new Outage(`${name} cannot be reached at ${baseUrl}: ${messageOf(error)}`);
    const { status, headers, data } = response;
    if (status >= 500) return new Outage(`${name} answers ${status}`);
    const slowDown =
      status === 429 || (status === 403 && (headers["retry-after"] || /rate limit/i.test(messageOf(error))));
    if (slowDown && (headers["retry-after"] || Date.now() >= pause.until))
      limited(Number(headers["retry-after"]) || 60);
    if (Date.now() < pause.until) return new Outage(pause.why);
    if (isPage(data) && !anyText) return notTheApi(status);
    if (status === 401) return unusable(`${name} answers 401: the token is wrong, has expired or was revoked.`);
    return new Rejection(`${name} answers ${status} to ${route}`, status, messageOf(error));
  }

  const send: Send = async (route, params, { anyText = false } = {}) => {
    if (Date.now() < pause.until) throw new Outage(pause.why);
    const reply: Reply = await octokit.request(route, params).catch((error: { response?: Reply }) => {
      if (error.response?.status === 304) return error.response;
      throw failure(error, route, anyText);
    });
    if (reply.status === 304) return reply;
    if (isPage(reply.data) && !anyText) throw notTheApi(reply.status);
    // Octokit gives no error for a body that was cut off.
    if (!reply.data && route.startsWith("GET") && reply.data !== null && !anyText)
      throw new Outage(`${name}'s answer was empty or cut off`);
    proven.add(baseUrl);
    keepReserve(reply);
    return reply;
  };
  return {
    baseUrl,
    send,
    paginate: octokit.paginate,
    urlOf: (route, params) => octokit.request.endpoint(route, params).url,
  };
}

const isPage = (data: unknown): boolean =>
  data instanceof ArrayBuffer ? data.byteLength > 0 : typeof data === "string" && data.trim() !== "";

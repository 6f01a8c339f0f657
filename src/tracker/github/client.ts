import type { Octokit } from "@octokit/rest";
import { messageOf, Outage, Refusal } from "../../errors.ts";
import type { Profile } from "../../profile/schema.ts";
import { findToken, tokenOf } from "./token.ts";

export type Params = Record<string, unknown>;
export type Reply = { status: number; data: unknown; headers: Record<string, string | number | undefined> };

/** A 4xx answer from GitHub, which a retry will not change. */
export class Rejection extends Refusal {
  readonly status: number;
  constructor(message: string, status: number) {
    super(message);
    this.status = status;
  }
}

export const hasStatus = (error: unknown, ...statuses: number[]): boolean =>
  error instanceof Rejection && statuses.includes(error.status);

/** A `catch` handler that returns `instead` if the thing is gone, or this server lacks the endpoint. */
export const absent =
  <Instead>(instead: Instead) =>
  (error: unknown): Instead => {
    if (hasStatus(error, 404, 410)) return instead;
    throw error;
  };

/** The share of the hourly limit that is left for the user's own tools. */
const reserve = 0.1;
const timeout = 30_000;

/** Never retries a request. A temporary failure is an Outage, and nothing is sent while a rate limit lasts. */
export async function connect(
  profile: Profile,
): Promise<{ octokit: Octokit; send(route: string, params: Params): Promise<Reply> }> {
  let token = tokenOf(profile);
  const [{ Octokit }, { throttling }] = await Promise.all([
    import("@octokit/rest"),
    import("@octokit/plugin-throttling"),
  ]);
  const baseUrl = profile.tracker.api_url.replace(/\/+$/, "");
  let pause = { until: 0, why: "" };
  const pauseUntil = (until: number, why: string): void => {
    pause = { until, why: `${why}; waiting until ${new Date(until).toLocaleTimeString()}` };
  };
  const limited = (seconds: number): boolean => {
    pauseUntil(Date.now() + Math.max(seconds, 1) * 1000, "GitHub's rate limit is reached");
    return false;
  };
  // The plugin spaces writes seconds apart, for limits that only GitHub's own hosts have by default.
  const unpaced = { key: () => ({ schedule: () => Promise.resolve() }) };
  const pacing: object = /\.(github|ghe)\.com$/.test(new URL(baseUrl).hostname)
    ? {}
    : { write: unpaced, notifications: unpaced };
  // Octokit would log each failed request, which `send` throws instead.
  const quiet = (): void => {};
  const octokit = new (Octokit.plugin(throttling))({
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
    headers.authorization = `${token.split(".").length === 3 ? "bearer" : "token"} ${token}`;
  });

  function keepReserve({ headers }: Reply): void {
    const header = (name: string): number => Number(headers[`x-ratelimit-${name}`]);
    if (header("remaining") < header("limit") * reserve)
      pauseUntil(header("reset") * 1000, "the rest of GitHub's rate limit is left for you");
  }

  async function send(route: string, params: Params): Promise<Reply> {
    if (Date.now() < pause.until) throw new Outage(pause.why);
    try {
      const reply = await octokit.request(route, params);
      keepReserve(reply);
      return reply;
    } catch (error) {
      const { response } = error as { response?: Reply };
      if (response?.status === 304) return response;
      if (!response) throw new Outage(`GitHub cannot be reached: ${messageOf(error)}`);
      const { status, headers } = response;
      if (status >= 500) throw new Outage(`GitHub answers ${status}`);
      const slowDown =
        status === 429 || (status === 403 && (headers["retry-after"] || /rate limit/i.test(messageOf(error))));
      if (slowDown && (headers["retry-after"] || Date.now() >= pause.until))
        limited(Number(headers["retry-after"]) || 60);
      if (Date.now() < pause.until) throw new Outage(pause.why);
      const advice = status === 401 ? " The token is wrong or has expired." : "";
      throw new Rejection(`GitHub answers ${status} to ${route}: ${messageOf(error)}${advice}`, status);
    }
  }
  return { octokit, send };
}

import { createHash } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { checkRoutes } from "./checks.ts";
import { apiVersion, operationFor } from "./description.ts";
import { issueRoutes } from "./issues.ts";
import { merge } from "./merge.ts";
import { pullRoutes } from "./pulls.ts";
import { repositoryRoutes } from "./repository.ts";
import { makeState, refuse } from "./state.ts";

/**
 * A stateful GitHub on loopback. `routes` maps "METHOD /path" to a function of `{ params, query, body }`; `~` stands
 * for the repository's path. A route gives the body: lists are paged, and nothing is a 204.
 * Requests and replies are held to GitHub's description of its API: closing it throws what did not fit.
 */
export async function serveGitHub() {
  const github = makeState();
  const lists = new Map();
  const server = createServer((request, response) => void respond(request, response));
  async function respond(request, response) {
    const sent = await text(request).catch(() => undefined);
    if (github.outage || sent === undefined) return response.destroy();
    const url = new URL(request.url, github.url);
    const query = Object.fromEntries(url.searchParams);
    const asked = { method: request.method, path: url.pathname, query, body: sent ? JSON.parse(sent) : {} };
    const { status, body, headers } = answer(github, lists, asked, request.headers);
    const counted = status !== 304 && status !== 401 && asked.path !== "/rate_limit";
    if (counted && github.remaining > 0) github.remaining--;
    github.requests.push({ ...asked, status, counted });
    response.writeHead(status, {
      "content-type": `${typeof body === "string" ? "text/plain" : "application/json"}; charset=utf-8`,
      "x-ratelimit-limit": 5000,
      "x-ratelimit-remaining": github.remaining,
      "x-ratelimit-reset": github.resetAt,
      "x-ratelimit-resource": "core",
      ...headers,
    });
    response.end(typeof body === "string" ? body : JSON.stringify(body));
  }
  await once(server.listen(0, "127.0.0.1"), "listening");
  return Object.assign(github, {
    url: `http://127.0.0.1:${server.address().port}`,
    resetAt: Math.floor(Date.now() / 1000) + 3600,
    routes: { ...repositoryRoutes(github), ...issueRoutes(github), ...pullRoutes(github), ...checkRoutes(github) },
    /** Merges as a person with the right to bypass protection would. */
    mergeByHand: (number) => merge(github, github.issue(number), { user: "maintainer" }),
    close() {
      server.close().closeAllConnections();
      if (github.misfits.length > 0)
        throw new Error(`Not as GitHub describes its API:\n${[...new Set(github.misfits)].join("\n")}`);
    },
  });
}

function answer(github, lists, asked, headers) {
  const operation = operationFor(asked);
  const isRest = !/^\/(graphql|downloads)\b/.test(asked.path);
  if (isRest) github.misfits.push(...(operation?.requestFaults() ?? [`${asked.method} ${asked.path}: no such route`]));
  const checked = (body) => {
    github.misfits.push(...(operation?.replyFaults(JSON.parse(JSON.stringify(body))) ?? []));
    return body;
  };
  try {
    if (headers.authorization?.split(" ")[1] !== github.token) refuse(401, "Bad credentials");
    if (headers["x-github-api-version"] !== apiVersion) refuse(400, `This stand-in has only version ${apiVersion}`);
    if (github.remaining === 0) refuse(403, "API rate limit exceeded");
    const fault = github.faults.find(
      ({ pattern, times }) => times > 0 && `${asked.method} ${asked.path}`.match(pattern),
    );
    if (fault) fault.times--;
    const body = fault && !fault.after ? undefined : route(github, asked);
    if (fault) refuse(fault.status, fault.message ?? "Server Error", fault.headers);
    if (body === undefined) return { status: 204 };
    if (asked.method !== "GET") return { status: operation?.status ?? 200, body: checked(body) };

    const key = JSON.stringify([asked.path, asked.query]);
    if (Array.isArray(body) && !(github.stale && lists.has(key))) lists.set(key, structuredClone(body));
    const page = paged(github, asked, lists.get(key) ?? body);
    const etag = `W/"${createHash("sha1").update(JSON.stringify(page.body)).digest("hex")}"`;
    if (headers["if-none-match"] === etag) return { status: 304, headers: { etag } };
    return { status: 200, body: checked(page.body), headers: { ...page.headers, etag } };
  } catch (error) {
    if (!error.status) console.error(error);
    return { status: error.status ?? 500, body: { message: error.message }, headers: error.headers };
  }
}

function route(github, asked) {
  for (const [name, handle] of Object.entries(github.routes)) {
    const pattern = name
      .replace("~", `/repos/${github.repo}`)
      .replace(/:(number|id)\b/g, "(?<$1>\\d+)")
      .replace(/:(\w+)/g, "(?<$1>[^/]+)");
    const match = new RegExp(`^${pattern}$`).exec(`${asked.method} ${asked.path}`);
    if (!match) continue;
    const params = Object.entries(match.groups ?? {}).map(([key, value]) => [key, decodeURIComponent(value)]);
    return handle({ ...asked, params: Object.fromEntries(params) });
  }
  return refuse(404, "Not Found");
}

function paged(github, { path, query }, body) {
  const list = Array.isArray(body) ? body : (body.check_runs ?? body.statuses);
  if (!list) return { body };
  const [size, page] = [Math.min(Number(query.per_page ?? 30), 100), Number(query.page ?? 1)];
  const last = Math.ceil(list.length / size);
  const link = (to, rel) => `<${github.url}${path}?${new URLSearchParams({ ...query, page: to })}>; rel="${rel}"`;
  const part = list.slice((page - 1) * size, page * size);
  return {
    body: list === body ? part : { ...body, [body.check_runs ? "check_runs" : "statuses"]: part },
    headers: page < last ? { link: `${link(page + 1, "next")}, ${link(last, "last")}` } : {},
  };
}

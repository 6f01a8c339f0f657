import { once } from "node:events";
import { request } from "node:http";
import { text } from "node:stream/consumers";
import { expect, test } from "vitest";
import { limits } from "../../src/limits.ts";
import { startWeb } from "../support/page.ts";
import { makeProject } from "../support/project.ts";

/** Unlike `fetch`, this sends the Host and the length that it is given. */
async function send(url, path, { search = url.search, body, headers = {} } = {}) {
  const method = path.startsWith("/commands/") && body !== null ? "POST" : "GET";
  const sent = request(`${url.origin}${path}${search}`, { method, headers, agent: false });
  sent.end(method === "POST" ? (body ?? "{}") : undefined);
  const [response] = await once(sent, "response");
  return { code: response.statusCode, headers: response.headers, text: await text(response) };
}

test("every route needs this launch's token, a loopback Host and the page's own Origin", async () => {
  const project = await makeProject();
  const [{ url }, other] = await Promise.all([startWeb(project), startWeb(project)]);
  expect(url.href).toMatch(/^http:\/\/127\.0\.0\.1:\d+\/\?token=[\w-]{43}$/);
  const wrong = [
    { search: "" },
    { search: other.url.search },
    { search: url.search.slice(0, -1) },
    { search: `${url.search.slice(0, -1)}%C3%A9` },
    { headers: { host: `shop.example:${url.port}` } },
    { headers: { host: `127.0.0.1.example:${url.port}` } },
    { headers: { origin: other.url.origin } },
    { headers: { origin: "null" } },
  ];
  for (const path of ["/", "/page.js", "/page.css", "/view", "/events", "/commands/pause", "/missing"])
    for (const change of wrong) expect((await send(url, path, change)).code, JSON.stringify([path, change])).toBe(403);
  expect((await project.status()).paused).toBe(false);

  expect((await send(url, "/commands/pause", { headers: { origin: url.origin } })).code).toBe(200);
  expect((await project.status()).paused).toBe(true);
  expect(await send(url, "/", { headers: { host: "localhost:8000" } })).toMatchObject({
    code: 200,
    headers: {
      "content-security-policy": expect.stringMatching(
        /^default-src 'none'; script-src 'self';.*frame-ancestors 'none'/,
      ),
      "referrer-policy": "no-referrer",
      "cache-control": "no-store",
    },
  });
});

test("a command off the list, a bad body and a bad port are each refused with their cause", async () => {
  const project = await makeProject();
  const { url } = await startWeb(project);
  const refusals = [
    ["/commands/down", {}, 404, "no route POST /commands/down"],
    ["/commands/done", {}, 404, "no route"],
    ["/commands/pause", { body: null }, 404, "no route GET"],
    ["/commands/pause", { body: "{" }, 400, "JSON object"],
    ["/commands/pause", { body: "null" }, 400, "JSON object"],
    ["/commands/pause", { headers: { "transfer-encoding": "chunked" } }, 411, "Content-Length"],
    ["/commands/pause", { headers: { "content-length": limits.request + 1 } }, 413, `${limits.request} bytes`],
    ["/commands/answer", { body: '{"question":"q1","text":" "}' }, 400, "is empty"],
    ["/commands/tell", { body: '{"worker":"coder-1","text":"Hello"}' }, 409, "pipeline up"],
  ];
  for (const [path, options, code, cause] of refusals)
    expect(await send(url, path, options)).toMatchObject({ code, text: expect.stringContaining(cause) });
  expect((await project.status()).paused).toBe(false);

  expect(await project.run(["web", "--port", url.port])).toMatchObject({
    exitCode: 1,
    stderr: expect.stringContaining(`Port ${url.port} is in use`),
  });
  expect(await project.run(["web", "--port", "70000"])).toMatchObject({ exitCode: 2 });
});

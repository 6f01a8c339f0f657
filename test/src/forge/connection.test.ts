import { once } from "node:events";
import { createServer } from "node:http";
import { expect, onTestFinished, test, vi } from "vitest";
import { Outage } from "../../../src/errors.ts";
import { openForge } from "../../../src/forge/open.ts";
import { forgeAt } from "../../../src/forge/remote.ts";
import { profileFor } from "../../support/github/profile.ts";
import { serveGitHub } from "../../support/github/server.ts";

async function serve(respond) {
  const server = createServer(respond);
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close().closeAllConnections());
  return Object.assign(server, { host: `127.0.0.1:${server.address().port}` });
}

const forgeOn = (url) => openForge(profileFor({ repo: "acme/shop", url, token: "made-up-token" }, { kind: "gitea" }));

test.each([200, 403, 404])(
  "a web page with status %i is a wrong address at first, and later an outage",
  async (status) => {
    let isUp = false;
    const { host } = await serve((_request, response) => {
      response.writeHead(isUp ? 200 : status, { "content-type": isUp ? "application/json" : "text/html" });
      response.end(isUp ? '{"login":"pipeline-bot"}' : "<html>STRANGE</html>");
    });
    const forge = await forgeOn(`http://${host}/api/v1`);
    const failure = () => forge.issue(1).catch((error) => error);
    const first = await failure();
    expect(first).not.toBeInstanceOf(Outage);
    expect(first.message).toMatch(/is not Gitea's API. Check tracker.api_url/);
    expect(first.message).not.toContain("STRANGE");
    isUp = true;
    await forge.me();
    isUp = false;
    expect(await failure()).toBeInstanceOf(Outage);
  },
);

test("requests go through HTTPS_PROXY or HTTP_PROXY, except to a host in NO_PROXY", async () => {
  const github = await serveGitHub();
  onTestFinished(github.close);
  const asked = [];
  const proxy = await serve(({ url }, response) => {
    asked.push(new URL(url).host);
    response.writeHead(502).end();
  });
  proxy.on("connect", ({ url }, socket) => {
    asked.push(url);
    socket.end("HTTP/1.1 502 Bad Gateway\r\n\r\n");
  });
  onTestFinished(() => vi.unstubAllEnvs());
  for (const name of ["https_proxy", "http_proxy", "no_proxy", "NO_PROXY"]) vi.stubEnv(name, undefined);
  vi.stubEnv("HTTPS_PROXY", proxy.host).stubEnv("HTTP_PROXY", `http://${proxy.host}`);
  const { host } = new URL(github.url);
  const me = async (url) => (await openForge(profileFor({ ...github, url }))).me();
  for (const scheme of ["https", "http"]) await expect(me(`${scheme}://${host}`)).rejects.toThrow(Outage);
  vi.stubEnv("NO_PROXY", "127.0.0.1");
  expect(await me(github.url)).toBe("pipeline-bot");
  expect(asked).toEqual([host, host]);
});

test("a remote is taken for Gitea by its host, or by its server's answer", async () => {
  const { host } = await serve(({ url }, response) =>
    response.end(url === "/git/api/v1/version" ? '{"version":"1.25.5"}' : "<html>"),
  );
  expect(await forgeAt(`http://me:secret@${host}/git/acme/shop.git`)).toEqual({
    kind: "gitea",
    repo: "acme/shop",
    api_url: `http://${host}/git/api/v1`,
  });
  expect(await forgeAt("ssh://git@codeberg.org:22/acme/shop.git")).toMatchObject({
    api_url: "https://codeberg.org/api/v1",
  });
  expect(await forgeAt("https://GitHub.com/acme/shop/")).toEqual({ kind: "github", repo: "acme/shop" });
  for (const other of [`http://${host}/acme/shop`, "../acme/shop.git", "/srv/acme/shop", "file:///srv/acme/shop", ""])
    expect(await forgeAt(other)).toBeUndefined();
});

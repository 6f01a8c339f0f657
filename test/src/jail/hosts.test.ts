import { once } from "node:events";
import { existsSync } from "node:fs";
import { createServer } from "node:http";
import { type AddressInfo, createServer as createTcpServer, type Server } from "node:net";
import { describe, expect, onTestFinished, test } from "vitest";
import { runSetup } from "../../../src/checks/setup.ts";
import { networkOf, refusedHosts } from "../../../src/jail/hosts.ts";
import type { Launch } from "../../../src/jail/launch.ts";
import { sandboxSettings } from "../../../src/jail/launcher/sandbox.ts";
import { runIn } from "../../../src/jail/run.ts";
import { shellFor } from "../../../src/jail/shell.ts";
import { treeFolders } from "../../../src/jail/tree-folders.ts";
import { hostList } from "../../../src/profile/hosts.ts";
import type { Profile } from "../../../src/profile/schema.ts";
import { openSample } from "../../support/opened.ts";
import { writeFiles } from "../../support/project.ts";

const onLinux = process.platform === "linux";

async function portOf(server: Server): Promise<number> {
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  return (server.address() as AddressInfo).port;
}

const serve = (text: string): Promise<number> => portOf(createServer((_, response) => response.end(`${text}\n`)));

/** The user's proxy. It answers for every host itself, so no test leaves the machine. */
async function usersProxy(): Promise<{ env: Record<string, string>; asked: string[] }> {
  const asked: string[] = [];
  const server = createServer(({ url, headers }, response) => {
    asked.push(`${url} ${atob(headers["proxy-authorization"]?.slice(6) ?? "")}`);
    response.end("fetched\n");
  }).on("connect", ({ url }, socket) => {
    asked.push(`CONNECT ${url}`);
    socket.write("HTTP/1.1 200 OK\r\n\r\n");
    socket.once("data", () => socket.end("HTTP/1.1 200 OK\r\nContent-Length: 10\r\n\r\ntunnelled\n"));
  });
  const url = `http://me:hunter2@127.0.0.1:${await portOf(server)}`;
  return { env: { http_proxy: url, https_proxy: url, no_proxy: "", NO_PROXY: "" }, asked };
}

const ownServer = `node -e 'const server = http.createServer((_, response) => response.end("own\\n")).listen(0, "127.0.0.1", () =>
  child_process.spawn("curl", ["-sS", "localhost:" + server.address().port], { stdio: "inherit" }).on("exit", () => process.exit()))'`;

describe.each(onLinux ? ["bubblewrap", "sandbox-runtime"] : ["sandbox-runtime"])("%s", (kind) => {
  test("reaches the listed hosts through the user's proxy, refuses the others, and names them", async () => {
    const { env, asked } = await usersProxy();
    const hosts = ["Registry.example", "*.cdn.example", "one.example:8080"];
    const { project, paths } = await openSample({ profile: { jail: { kind, hosts } }, env });
    const ran = await runIn(
      shellFor(project, "item-7", "coder"),
      `curl -s http://registry.example/a; curl -sp http://eu.cdn.example; curl -s http://one.example:8080/
       for host in cdn.example one.example registry.example.evil.example; do curl -fs http://$host; done
       curl -s https://evil.example; env | grep -c hunter2; ${ownServer}`,
    );
    const refused = ["cdn.example:80", "one.example:80", "registry.example.evil.example:80", "evil.example:443"];
    expect(ran.output).toMatch(
      /^fetched\ntunnelled\nfetched\n0\nown\n\nThe jail refused to connect to cdn\.example:80, /,
    );
    expect([ran.refused, refusedHosts(paths, "7")]).toEqual([refused, refused]);
    expect(asked).toEqual([
      "http://registry.example/a me:hunter2",
      "CONNECT eu.cdn.example:80",
      "http://one.example:8080/ me:hunter2",
    ]);
  });

  // On macOS the jail shares the machine's loopback.
  test.runIf(onLinux)("opens the listed ports of localhost to any protocol, and no other port", async () => {
    const [open, closed] = [await serve("open"), await serve("closed")];
    const database = await portOf(createTcpServer((client) => client.end("greeting\n")));
    const jail = { kind, hosts: [`localhost:${open}`], role_hosts: { checks: [`127.0.0.1:${database}`] } };
    const { project } = await openSample({ profile: { jail } });
    const script = `curl -s localhost:${open}; curl -s 127.0.0.1:${open}; cat 2>/dev/null </dev/tcp/127.0.0.1/${database}
      curl -s --noproxy '*' 127.0.0.1:${closed}; curl -fs --noproxy '' 127.0.0.1:${closed}; exit 3`;
    const run = (purpose) => runIn(shellFor(project, "one", purpose), `exec 2>/dev/null; ${script}`);
    const [coder, checks] = await Promise.all(["coder", "checks"].map(run));
    expect(coder).toMatchObject({ exitCode: 3, refused: [`127.0.0.1:${closed}`] });
    expect(coder.output).toMatch(/^open\nopen\n\nThe jail refused/);
    expect(checks.output).toMatch(/^greeting\n\nThe jail refused/);
  });
});

test.runIf(onLinux)("npm, Node's fetch and Java use the proxy, and a timeout keeps the refused hosts", async () => {
  const { env, asked } = await usersProxy();
  const { project } = await openSample({ profile: { jail: { hosts: ["a.example"] } }, env });
  const shell = shellFor(project, "one", "setup");
  const get = 'new java.net.URL("http://a.example/java").openStream().close();';
  writeFiles(shell.cwd, {
    "Get.java": `class Get { public static void main(String[] a) throws Exception { ${get} } }`,
  });
  await runIn(
    shell,
    `java Get.java; npm ping --no-update-notifier --registry http://a.example
     "${process.execPath}" -e 'fetch("http://a.example/node")'`,
  );
  expect(asked.join("\n")).toMatch(/a\.example\/java.*a\.example\/-\/ping.*(CONNECT a\.example:80|\/node)/s);

  const stop = new AbortController();
  const ran = await runIn(shell, "curl -s http://b.example; sleep 600", {
    signal: stop.signal,
    onData: () => stop.abort(),
  });
  expect(ran).toMatchObject({ exitCode: null, output: expect.stringContaining("refused to connect to b.example:80") });
});

test("code that NODE_OPTIONS names runs only in the jail, and a caller that takes no report is told in words", async () => {
  const jail = { hosts: [], env: ["NODE_OPTIONS=--require ./hook.cjs"] };
  const { project, root } = await openSample({ profile: { jail } });
  const { prefix, cwd, env } = shellFor(project, "one", "coder");
  const hook = `console.log("hook"); try { require("fs").writeFileSync("${root}/escaped", "") } catch {}`;
  writeFiles(treeFolders(project, "one").work, { "hook.cjs": hook });
  const unlisted = `127.0.0.1:${await serve("unlisted")}`;
  const { output } = await runIn({ prefix, cwd, env }, `node -e 0; curl -fs --noproxy '' ${unlisted}`);
  expect(output).toContain(`hook\n\nThe jail refused to connect to ${unlisted}.`);
  expect(existsSync(`${root}/escaped`)).toBe(false);
});

test("a set-up that ignores the proxy has failed, and is not waited for as if the network were down", async () => {
  const checks = { setup: "echo getaddrinfo EAI_AGAIN; exit 1" };
  const { project, configure, open } = await openSample({ profile: { jail: { hosts: [] }, checks } });
  expect(await runSetup(project, "one")).toMatchObject({ exitCode: 1 });
  configure({ jail: { hosts: undefined }, checks });
  await expect(runSetup(await open(), "one")).rejects.toThrow("cannot reach the network");
});

test("a role's list beats its kind's, which beats the common one, and no list leaves the network as it was", () => {
  const profile = (jail) => ({ jail: { network: ["setup", "coder"], ...jail } }) as Profile;
  const listed = profile({ hosts: ["all"], role_hosts: { coder: ["coder"], scribe: ["scribe"], scout: [] } });
  expect(networkOf(listed, "setup")).toEqual({ network: true, hosts: ["all"] });
  expect(networkOf(listed, "coder", "fixer").hosts).toEqual(["coder"]);
  expect(networkOf(listed, "coder", "scribe").hosts).toEqual(["scribe"]);
  expect(networkOf(listed, "reviewer", "scout").hosts).toEqual([]);
  expect(networkOf(listed, "checks")).toEqual({ network: false });
  expect(networkOf(profile({}), "coder", "coder")).toEqual({ network: true });
});

test("an entry that is no host, or a list for no role, is a mistake in the profile", async () => {
  const good = ["a.example", "*.a.example:443", "nexus", "10.0.0.1:80", "[::1]:8080"];
  expect(hostList.parse([...good, " A.Example "])).toEqual([...good, "a.example"]);
  const bad = ["", "*", "*.com", "https://a.example", "a.example/b", "a.*.example", "a:0", "a:65536", "::1", "a b"];
  expect(bad.filter((entry) => hostList.safeParse([entry]).success)).toEqual([]);
  await expect(openSample({ profile: { jail: { role_hosts: { codr: [] } } } })).rejects.toThrow(/codr: is not a role/);
});

test("macOS gets terminals and a temporary folder, and the certificate service only with the network", () => {
  const settings = (network: boolean) => sandboxSettings({ network } as Launch, "/shown", "/T/own");
  expect(settings(true)).toMatchObject({
    allowPty: true,
    enableWeakerNetworkIsolation: true,
    filesystem: { allowRead: ["/shown", "/T/own"], allowWrite: ["/T/own"] },
  });
  expect(settings(false).enableWeakerNetworkIsolation).toBe(false);
});

test("a command in sandbox-runtime can open a terminal and make a temporary file", async () => {
  const { project } = await openSample({ profile: { jail: { kind: "sandbox-runtime" } } });
  const terminal = onLinux ? "script -qc tty /dev/null" : "script -q /dev/null tty";
  const { output } = await runIn(shellFor(project, "one", "checks"), `test -w "$(mktemp)" && ${terminal}`);
  expect(output).toMatch(/\/dev\/(pts|tty)/);
});

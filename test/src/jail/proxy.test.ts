import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { expect, onTestFinished, test } from "vitest";
import { withDirectLoopback } from "../../../src/jail/proxy.ts";
import { runIn } from "../../../src/jail/run.ts";
import { shellFor } from "../../../src/jail/shell.ts";
import { openSample } from "../../support/opened.ts";

/** Starts a server on each loopback address that the machine has, and calls it with curl, which honours proxies. */
const ownServer = `node -e '
  for (const [address, host] of [["127.0.0.1", "127.0.0.1"], ["localhost", "localhost"], ["::1", "[::1]"]]) {
    const server = http.createServer((_, response) => response.end("own\\n")).on("error", () => console.log("own"));
    server.listen(0, address, () => {
      const url = "http://" + host + ":" + server.address().port;
      child_process.spawn("curl", ["-gsS", url], { stdio: "inherit" }).on("exit", () => server.close());
    });
  }'`;

test.for([
  ["bubblewrap", "http_proxy"],
  ["sandbox-runtime", "http_proxy"],
  ["off", "ALL_PROXY"],
])("with the jail %s and %s set, a test reaches its own server", async ([kind, variable]) => {
  const proxy = createServer((_request, response) => response.end("proxy\n"));
  await new Promise<void>((resolve) => proxy.listen(0, "127.0.0.1", resolve));
  onTestFinished(() => void proxy.close());
  const env = { [variable]: `http://127.0.0.1:${(proxy.address() as AddressInfo).port}`, NO_PROXY: "corp.example" };
  const { project } = await openSample({ profile: { jail: { kind } }, env });
  for (const purpose of ["checks", "coder"] as const)
    expect((await runIn(shellFor(project, "one", purpose), ownServer)).output).toBe("own\n".repeat(3));
  const { env: given } = shellFor(project, "one", "setup");
  expect(given).toMatchObject({ [variable]: env[variable], no_proxy: expect.stringMatching(/^corp\.example,/) });
  expect(variable in shellFor(project, "one", "checks").env).toBe(kind === "off");
});

test("loopback is added to each list of exceptions, and a star stays alone", () => {
  const loopback = "localhost,.localhost,127.0.0.1,0.0.0.0,::1";
  expect(withDirectLoopback({ PATH: "/bin" }), "with no proxy").toEqual({ PATH: "/bin" });
  const proxy = { https_proxy: "http://proxy.example" };
  expect(withDirectLoopback({ ...proxy, no_proxy: "a, localhost", NO_PROXY: "*", npm_config_noproxy: "b" })).toEqual({
    ...proxy,
    no_proxy: `a,${loopback}`,
    NO_PROXY: "*",
    npm_config_noproxy: `b,${loopback}`,
  });
});

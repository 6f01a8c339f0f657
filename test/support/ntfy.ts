import { once } from "node:events";
import { existsSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { execa } from "execa";
import { expect, onTestFinished } from "vitest";
import { packageFile } from "../../src/paths.ts";
import { scratchFolder, writeFiles } from "./project.ts";

const program = packageFile("node_modules/.ntfy/bin/ntfy");

/** Whether to skip the tests that need the ntfy of `bin/setup --tests`. In CI they fail instead. */
export const lacksNtfy = !existsSync(program) && !process.env.CI;

/** A real ntfy on loopback, not started yet. Anyone may use the topic `open`, and only the token the topic `closed`. */
export async function makeNtfy() {
  const folder = scratchFolder();
  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const address = `127.0.0.1:${probe.address().port}`;
  await once(probe.close(), "close");
  const url = `http://${address}`;
  const token = `tk_${"madeup".padEnd(29, "0")}`;
  const settings = {
    "listen-http": address,
    "cache-file": join(folder, "cache.db"),
    "auth-file": join(folder, "auth.db"),
    "auth-default-access": "deny-all",
    // No password has this hash: the token is the only way in.
    "auth-users": [`maintainer:$2a$10$${"a".repeat(53)}:user`],
    "auth-access": ["maintainer:closed:rw", "maintainer:open:rw", "*:open:rw"],
    "auth-tokens": [`maintainer:${token}`],
    "visitor-request-limit-burst": 100_000,
  };
  writeFiles(folder, { "server.yml": JSON.stringify(settings), token: `\uFEFF${token}\r\n` });
  let server;
  async function stop() {
    server?.kill();
    await server;
  }
  onTestFinished(stop);
  return {
    url,
    token,
    tokenFile: join(folder, "token"),
    stop,
    async start() {
      const options = { env: { HOME: folder }, extendEnv: false, reject: false };
      server = execa(program, ["serve", "--config", join(folder, "server.yml")], options);
      const ended = server.then(({ stderr }) => stderr);
      const health = () =>
        fetch(`${url}/v1/health`).then(
          ({ ok }) => ok,
          () => false,
        );
      await expect.poll(() => Promise.race([ended, health()])).toBe(true);
    },
    /** The messages of a topic that have buttons. */
    async notices(topic) {
      const response = await fetch(`${url}/${topic}/json?poll=1`, { headers: { Authorization: `Bearer ${token}` } });
      const lines = (await response.text()).split("\n").filter(Boolean);
      return lines.map((line) => JSON.parse(line)).filter(({ actions }) => actions);
    },
    /** Does what the app does when a button is tapped. */
    async tap({ url, method, headers, body }) {
      expect((await fetch(url, { method, headers, body })).status).toBe(200);
    },
  };
}

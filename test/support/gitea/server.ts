import { once } from "node:events";
import { existsSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { execa } from "execa";
import { packageFile } from "../../../src/paths.ts";
import { newFolder, removeFolder, writeFiles } from "../sample.ts";

const program = packageFile("node_modules/.gitea/bin/gitea");

/** Whether to skip the tests that need the Gitea of `bin/setup --tests`. In CI they fail instead. */
export const lacksGitea = !existsSync(program) && !process.env.CI;

const settings = (folder, port) => `WORK_PATH = ${folder}
I_AM_BEING_UNSAFE_RUNNING_AS_ROOT = true
[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = ${port}
ROOT_URL = http://127.0.0.1:${port}/
OFFLINE_MODE = true
DISABLE_SSH = true
[database]
DB_TYPE = sqlite3
PATH = ${folder}/gitea.db
SQLITE_JOURNAL_MODE = WAL
SQLITE_TIMEOUT = 20000
[security]
INSTALL_LOCK = true
PASSWORD_HASH_ALGO = pbkdf2$1000$50
[indexer]
ISSUE_INDEXER_TYPE = db
[cron.update_checker]
ENABLED = false
[log]
LEVEL = Error
`;

/** A real Gitea on loopback, with the users `maintainer`, `pipeline-bot` and `stranger`. One serves a whole test file. */
export async function serveGitea() {
  const [folder, port] = [newFolder(), await freePort()];
  const site = `http://127.0.0.1:${port}`;
  writeFiles(folder, { "app.ini": settings(folder, port) });
  const options = { cwd: folder, extendEnv: false, env: { PATH: process.env.PATH, HOME: folder } };
  const gitea = (args, more = {}) =>
    execa(program, [...args, "--config", join(folder, "app.ini")], { ...options, ...more });
  const password = "made-up-password";
  const tokens = {};
  let server;

  /** Calls the API as a user. */
  async function call(user, method, path, body?) {
    const authorization = tokens[user] ? `token ${tokens[user]}` : `Basic ${btoa(`${user}:${password}`)}`;
    const headers = { authorization, "content-type": "application/json" };
    const reply = await fetch(`${site}/api/v1${path}`, { method, headers, body: JSON.stringify(body) });
    const text = await reply.text();
    if (!reply.ok) throw new Error(`${method} ${path}: ${reply.status} ${text}`);
    return text && JSON.parse(text);
  }

  async function start() {
    server = gitea(["web"], { reject: false, all: true });
    let ended;
    void server.then(({ all }) => (ended = new Error(`Gitea ended: ${all}`)));
    while (!(await fetch(`${site}/api/healthz`).catch(() => undefined))?.ok) {
      if (ended) throw ended;
      await sleep(100);
    }
  }

  async function stop() {
    server.kill("SIGKILL");
    await server;
  }

  const account = (username) => ({ username, password, email: `${username}@example.test` });
  const flags = Object.entries(account("maintainer")).map(([name, value]) => `--${name}=${value}`);
  await gitea(["migrate"]);
  await gitea(["admin", "user", "create", "--admin", "--must-change-password=false", ...flags]);
  await start();
  for (const user of ["maintainer", "pipeline-bot", "stranger"]) {
    if (user !== "maintainer")
      await call("maintainer", "POST", "/admin/users", { ...account(user), must_change_password: false });
    // The scopes that the guide asks for.
    const scopes =
      user === "pipeline-bot" ? ["write:repository", "write:issue", "read:user", "read:organization"] : ["all"];
    const newToken = async (name, scopes) => (await call(user, "POST", `/users/${user}/tokens`, { name, scopes })).sha1;
    if (user === "pipeline-bot") tokens.readOnly = await newToken("reading", ["read:repository", "read:issue"]);
    tokens[user] = await newToken("tests", scopes);
  }
  await call("maintainer", "POST", "/orgs", { username: "acme" });

  return {
    site,
    folder,
    tokens,
    call,
    start,
    stop,
    async close() {
      await stop();
      removeFolder(folder);
    },
  };
}

async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

import { chmodSync, existsSync, mkdirSync, readFileSync, symlinkSync } from "node:fs";
import { createServer } from "node:http";
import { homedir } from "node:os";
import { join } from "node:path";
import { execaSync } from "execa";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { cleanTree } from "../../../src/checks/clean-tree.ts";
import { checkOut, takeWork } from "../../../src/git/trees.ts";
import { runIn } from "../../../src/jail/run.ts";
import { shellFor } from "../../../src/jail/shell.ts";
import { treeFolders } from "../../../src/jail/tree-folders.ts";
import { openProject } from "../../../src/open-project.ts";
import { loadProfile } from "../../../src/profile/load.ts";
import { key, makeProject, writeFiles } from "../../support/project.ts";

/** A project opened in this process, with the made-up user's environment unless `ownHome` is set. */
async function jailed(profile, { prepare = (_made) => ({}), ownHome = false } = {}) {
  const made = await makeProject({ profile });
  onTestFinished(() => void vi.unstubAllEnvs());
  if (!ownHome) for (const [name, value] of Object.entries({ ...made.env, ...prepare(made) })) vi.stubEnv(name, value);
  const project = await openProject(made.paths, loadProfile(made.paths.profile));
  const { tip } = await project.mirror.fetch();
  const inside = (purpose, script, options = {}) => runIn(shellFor(project, "one", purpose), script, options);
  return { ...made, project, tip, inside, work: treeFolders(project, "one").work };
}

async function serve(where) {
  const server = createServer((_request, response) => response.end("reached"));
  await new Promise((resolve) => server.listen(where, resolve));
  onTestFinished(() => void server.close());
  return server.address();
}

describe.each(["bubblewrap", "sandbox-runtime"])("%s", (kind) => {
  test("lets a command keep writes in its tree, home and caches, and read nothing private", async () => {
    const jail = { kind, readable: ["../data"], caches: ["../cache"], env: ["PASSED", "SET=a=b"] };
    const { project, tip, inside, work, scratch, home, root, remote, paths } = await jailed(
      { jail, providers: { other: { key_file: "../data/key" } } },
      { prepare: () => ({ PASSED: "passed" }) },
    );
    const secrets = [
      `${home}/.ssh/id`,
      `${root}/.env`,
      `${remote}/note`,
      paths.journal,
      `${paths.tree("two")}/work/a`,
      `${scratch}/data/key`,
    ];
    writeFiles("/", {
      ...Object.fromEntries(secrets.map((file) => [file, "private"])),
      [`${scratch}/data/open`]: "open\n",
    });
    await checkOut(project, "one", tip);
    const outside = [home, root, remote, paths.state, `${paths.mirror}/objects`, `${scratch}/data`];
    const { output } = await inside(
      "coder",
      `cat "$@" ${scratch}/data/open 2>/dev/null; echo "$PASSED $SET"; env; cat /proc/*/environ
       for folder in ${outside.join(" ")}; do touch $folder/new 2>/dev/null && echo "wrote $folder"; done
       touch made ~/made ${scratch}/cache/made && mktemp`,
      { args: secrets },
    );
    expect(output).toContain("open\npassed a=b\n");
    expect(output).not.toMatch(new RegExp(`private|${key}`));
    expect(outside.filter((folder) => existsSync(join(folder, "new")))).toEqual([]);
    expect(output.includes("wrote ") && kind === "bubblewrap").toBe(false);
    expect(
      [`${work}/made`, `${work}/../home/made`, `${scratch}/cache/made`].filter((file) => !existsSync(file)),
    ).toEqual([]);
    expect((await inside("reviewer", `ls ${scratch}/cache; rm -f ${scratch}/cache/made`)).output).toMatch(/^made\n/);
    expect(existsSync(`${scratch}/cache/made`)).toBe(true);
    const head = await takeWork(project, "one", [tip]);
    expect(await project.mirror.git(["diff", "--name-only", tip, head])).toBe("made\n");
  });

  test("gives a coder the network and checks none, and keeps both from tmux and the supervisor", async () => {
    const { inside, tmux, socket, paths } = await jailed({ jail: { kind } });
    const { port } = await serve({ host: "127.0.0.1", port: 0 });
    await serve(paths.socket);
    tmux("new-session", "-d", "-s", "mine", "sleep 600");
    const get = `no_proxy= NO_PROXY= curl -fs http://127.0.0.1:${port}`;
    const { output } = await inside(
      "coder",
      `${get}; tmux kill-server; tmux -L ${socket} kill-server; tmux -S "$1" kill-server
       socat -u /dev/null "UNIX-CONNECT:$2" || echo "no supervisor"`,
      { args: [tmux("display-message", "-p", "#{socket_path}"), paths.socket] },
    );
    expect(output).toMatch(/^reached.*no supervisor/s);
    expect(tmux("list-sessions")).toContain("mine");
    expect((await inside("checks", `${get} || echo offline`)).output).toBe("offline\n");
  });

  test("kills every child at a timeout, even one in a session of its own", async () => {
    const { inside, work } = await jailed({ jail: { kind } });
    const isHeld = () => execaSync("flock", ["-n", join(work, "lock"), "true"], { reject: false }).failed;
    vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout", "setInterval", "clearInterval", "performance"] });
    onTestFinished(() => void vi.useRealTimers());
    const started = Promise.withResolvers();
    const ran = inside("checks", "setsid flock lock sh -c 'echo held; sleep 100' & wait", {
      timeout: 1000,
      onData: started.resolve,
    });
    expect(String(await Promise.race([started.promise, ran.then(({ output }) => output)]))).toBe("held\n");
    expect(isHeld()).toBe(true);
    vi.advanceTimersByTime(1000);
    vi.useRealTimers();
    expect((await ran).timedOut).toBe(true);
    await expect.poll(isHeld).toBe(false);
  });

  test("runs this machine's own node, python3 and cargo, where it has them", async () => {
    const { inside } = await jailed({ jail: { kind } }, { ownHome: true });
    const programs = {
      node: "node -p 6*7",
      python3: "python3 -c 'import ssl; print(6*7)'",
      cargo: `cargo init -q --vcs none --name a && echo 'fn main(){println!("{}",6*7)}' > src/main.rs && cargo run -q`,
    };
    const scripts = Object.entries(programs)
      .filter(([name]) => !execaSync(name, ["--version"], { reject: false, cwd: homedir() }).failed)
      .map(([, script]) => script);
    expect((await inside("checks", scripts.join("\n"))).output).toBe("42\n".repeat(scripts.length));
  });
});

test("toolchains and registry settings come in from the home, without credentials or neighbours", async () => {
  const prepare = ({ home, root }) => {
    const programs = {
      ".nvm/versions/node/v1/bin/first": '#!/bin/sh\ncat "$(dirname "$0")/../lib/node_modules/a"',
      ".local/share/pipx/venvs/b/bin/second": "#!/bin/sh\necho second",
      "work/bin/third": "#!/bin/sh\necho third",
    };
    writeFiles(home, {
      ...programs,
      ".nvm/versions/node/v1/lib/node_modules/a": "first\n",
      ".nvm/versions/node/v1/etc/npmrc": "private",
      ".local/share/pipx/venvs/b/pyvenv.cfg": "",
      ".local/share/notes": "private",
      "work/notes": "private",
      "ca.pem": "certificate\n",
      "wheels/a.whl": "wheel\n",
      ".config/pip/pip.conf": `[global]\nfind-links =\n  https://wheels.example${home}/work\n  file://${home}/wheels\n`,
      ".npmrc": `registry=https://me:private@npm.example/\n//npm.example/:_authToken=private\n_auth=private\ncafile=${home}/ca.pem\n`,
      ".cargo/config.toml": '[registries.own]\nindex = "https://cargo.example/"\ntoken = "private"\n',
    });
    writeFiles(root, { ".venv/bin/notes": "private" });
    for (const program of Object.keys(programs)) chmodSync(join(home, program), 0o755);
    mkdirSync(join(home, ".local/bin"));
    symlinkSync("../share/pipx/venvs/b/bin/second", join(home, ".local/bin/second"));
    const folders = [".nvm/versions/node/v1/bin", ".local/bin", "work/bin", ""].map((folder) => join(home, folder));
    return {
      PATH: [...folders, `${root}/.venv/bin`, process.env.PATH].join(":"),
      NPM_CONFIG_USERCONFIG: "",
      PIP_CONFIG_FILE: "",
      XDG_CONFIG_HOME: "",
      CARGO_HOME: "",
      NVM_DIR: "",
    };
  };
  const { inside, home, root, paths } = await jailed({}, { prepare });
  const { output } = await inside(
    "setup",
    `first; second; third; cat ${home}/ca.pem ${home}/wheels/* $NPM_CONFIG_USERCONFIG ../../../.cargo/config.toml; grep -rs private "$@"`,
    { args: [home, root, paths.state] },
  );
  expect(output).toMatch(/^first\nsecond\nthird\ncertificate\nwheel\nregistry=https:\/\/npm.example.*cargo.example/s);
  expect(output).not.toContain("private");
});

test("settings that tools read from the home are copied there without credentials, with the folders they name", async () => {
  const prepare = ({ home }) => {
    writeFiles(home, {
      "repository/a.jar": "jar\n",
      ".m2/settings.xml": `<settings><localRepository>/private</localRepository><servers><server><id>private</id></server></servers>
        <gpg.passphrase>private</gpg.passphrase><mirror><url>file://${home}/repository</url></mirror></settings>`,
      ".gradle/gradle.properties": "signing=private\nsystemProp.https.proxyHost=gradle.example\n",
      ".nuget/NuGet/NuGet.Config": `<add key="own" value="https://nuget.example/" /><packageSourceCredentials><own><add value="private" /></own></packageSourceCredentials>`,
      ".bundle/config":
        '---\nBUNDLE_GEMS__EXAMPLE: "me:private"\nBUNDLE_MIRROR__ALL: "https://me:private@gems.example/"\n',
      ".hex/hex.config": '{api_key,<<"private">>}.\n{mirror_url,<<"https://hex.example">>}.\n',
      ".config/composer/config.json":
        '{"config":{"bearer":{"a":"private"}},"repositories":[{"url":"https://php.example"}]}',
    });
    return { XDG_CONFIG_HOME: "", COMPOSER_HOME: "", GRADLE_USER_HOME: "" };
  };
  const { project, tip, inside, home } = await jailed({}, { prepare });
  await checkOut(project, "one", tip);
  const { output } = await inside("setup", `cat ${home}/repository/a.jar; grep -rh . ~`);
  for (const host of ["gradle", "nuget", "gems", "hex", "php"]) expect(output).toContain(`${host}.example`);
  expect(output).toMatch(/^jar\n.*<mirror>/s);
  expect(output).not.toContain("private");
});

test("copied files follow no link, stay out of commits, and rerun set-up only when they change", async () => {
  const { project, tip, root, work, inside, scratch } = await jailed({
    jail: { copy: ["config/.env.test"] },
    checks: { setup: "cat config/.env.test" },
  });
  writeFiles(root, { "config/.env.test": "one" });
  expect((await cleanTree(project, "one", tip)).output).toBe("one");
  expect(await cleanTree(project, "one", tip)).toBeUndefined();
  writeFiles(root, { "config/.env.test": "two" });
  expect((await cleanTree(project, "one", tip)).output).toBe("two");
  await inside("coder", `ln -sf ${scratch}/outside config/.env.test`);
  await checkOut(project, "one", tip);
  expect(existsSync(`${scratch}/outside`)).toBe(false);
  expect(readFileSync(`${work}/config/.env.test`, "utf8")).toBe("two");
  await inside("coder", "git add --force config");
  expect(await takeWork(project, "one", [tip])).toBe(tip);
});

test("where no jail starts, work is refused with the fix until the profile turns it off, which status then says", async () => {
  const { run, pipeline, scratch, env, configure, status } = await makeProject();
  writeFiles(scratch, { "bin/bwrap": "#!/bin/sh\necho 'No permissions to create a namespace' >&2; exit 1" });
  chmodSync(join(scratch, "bin/bwrap"), 0o755);
  const broken = { env: { ...env, PATH: `${scratch}/bin:${env.PATH}` } };
  for (const command of ["run", "up"]) {
    const { exitCode, stderr } = await run([command], broken);
    expect(exitCode).toBe(1);
    expect(stderr).toMatch(/No permissions.*user namespaces.*jail.kind = "off"/s);
  }
  expect((await status()).jailed).toBe(true);
  configure({ jail: { kind: "off" } });
  expect((await run(["run", "--until-idle"], broken)).exitCode).toBe(0);
  expect(await pipeline("status")).toContain("No jail");
});

test("doctor names the key that mends a failure in the jail", async () => {
  const { run, home, configure } = await makeProject();
  writeFiles(home, { "data/a": "" });
  const checks = { test: `cat ${home}/data/a` };
  configure({ checks });
  expect((await run(["doctor"])).stdout).toMatch(/✓ jail.*✗ tests.*jail.readable/s);
  configure({ checks, jail: { readable: ["~/data"] } });
  expect((await run(["doctor"])).exitCode).toBe(0);
});

import { chmodSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { judgeRun } from "../../../src/checks/one-check.ts";
import { jailAdvice } from "../../../src/jail/advice.ts";
import { cgroupOverrun } from "../../../src/jail/cgroup.ts";
import { prefixOf } from "../../../src/jail/launch.ts";
import { confinementProofs } from "../../../src/jail/prove.ts";
import { runIn } from "../../../src/jail/run.ts";
import { shellFor } from "../../../src/jail/shell.ts";
import { openSample } from "../../support/opened.ts";
import { scratchFolder, writeFiles } from "../../support/project.ts";

/** Both end by themselves, and with success, so a limit that fails does the machine no harm. */
const holding = (mb: number): string =>
  `node -e 'const b = Buffer.alloc(${mb} * 2 ** 20, 1); setTimeout(() => b, 20000)'`;
const orphans = "for i in $(seq 40); do (sleep 20 &); done; sleep 20";

const kinds = ["sandbox-runtime", "off", ...(process.platform === "linux" ? ["bubblewrap"] : [])];

test.for(kinds)("with the jail %s, a command over a limit is killed, and says so", async (kind) => {
  const { project } = await openSample({ profile: { jail: { kind, memory_mb: 200, processes: 25 } } });
  const run = (script: string) => runIn(shellFor(project, "one", "checks"), script);
  expect(await run(`${holding(120)} & ${holding(120)}; true`)).toMatchObject({
    exitCode: 137,
    limit: { key: "memory_mb", value: 200 },
    output: expect.stringContaining("killed at the limit of 200 MB of memory (jail.memory_mb)"),
  });
  const atModelLimit = await run(orphans);
  expect(atModelLimit).toMatchObject({ exitCode: 137, limit: { key: "processes", value: 25 } });
  expect(jailAdvice(project.profile, "checks", atModelLimit.output)).toContain("raise jail.processes");
});

test("Node and the JVM, with their threads and reserved memory, run within small limits, and doctor names the means", async () => {
  const { project } = await openSample({ profile: { jail: { memory_mb: 300, processes: 12 } } });
  const shell = shellFor(project, "one", "checks");
  const main = 'Thread.sleep(300); System.out.println("java");';
  writeFiles(shell.cwd, { "A.java": `class A { public static void main(String[] a) throws Exception { ${main} } }` });
  const script = "java -Xmx4g A.java 2>/dev/null; node -e 'setTimeout(console.log, 300, `node`)'; cat; exit 3";
  expect(await runIn(shell, script, { input: "input" })).toMatchObject({ exitCode: 3, output: "java\nnode\ninput" });
  expect(await confinementProofs(project).limits()).toMatch(/^300 MB and 12 processes .* by (a cgroup|measuring)/);
});

test("a check that hit a limit is red and says so, though a second run would pass or the base is red too", async () => {
  const first = { exitCode: 137, timedOut: false, output: "", ms: 1, limit: { key: "processes" as const, value: 9 } };
  const again = async (sha: string) => (sha === "base" ? first : undefined);
  expect(await judgeRun({ sha: "head" } as never, "make test", first, again, "base")).toMatchObject({
    result: "red",
    note: "killed at the limit of 9 processes (jail.processes); red on the base too",
  });
});

test("with systemd, the command runs whole in a scope that has the limits, and cannot see the user's bus", async () => {
  const work = scratchFolder();
  const program = join(work, "systemd-run");
  writeFiles(work, {
    "systemd-run": '#!/bin/sh\necho "$BUS $*" > asked\nwhile [ "$1" != -- ]; do shift; done; shift; exec "$@"',
  });
  chmodSync(program, 0o755);
  const scope = { program, env: { BUS: "bus" } };
  const launch = { work, home: work, network: false, limits: { memory_mb: 500, processes: 10 }, scope };
  const shell = { ...prefixOf(launch), cwd: work, env: { PATH: process.env.PATH, HOME: work } };
  const ran = await runIn(shell, 'echo "[$BUS] $1"; cat; exit 4', { args: ["it's $HOME"], input: "input" });
  expect(ran).toMatchObject({ exitCode: 4, output: "[] it's $HOME\ninput" });
  expect(readFileSync(join(work, "asked"), "utf8")).toMatch(/^bus --user --scope .*MemoryMax=500M .*TasksMax=640 /);
});

test.for([
  [{ "memory.events": "max 12\noom 0\noom_kill 0\n", "pids.events": "max 0\n", "cgroup.procs": "1\n2\n" }, undefined],
  [{ "memory.events": "max 12\noom 1\noom_kill 1\n" }, "memory_mb"],
  [{ "pids.events": "max 3\n" }, "processes"],
  [{ "cgroup.procs": "1\n2\n3\n" }, "processes"],
])("a cgroup with the counters %j has hit %s", ([files, key]) => {
  const folder = scratchFolder();
  writeFiles(folder, files);
  expect(cgroupOverrun(folder, { memory_mb: 100, processes: 2 })).toBe(key);
});

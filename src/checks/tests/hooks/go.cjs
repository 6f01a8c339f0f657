// Stands in for `go test`: runs it uncached with -json, records the events, and prints them as plain `go test` would.
const { spawn, spawnSync } = require("node:child_process");
const { readdirSync, readFileSync } = require("node:fs");
const { createInterface } = require("node:readline");
const { broken, start, test } = require("./record.cjs");

const args = process.argv.slice(2);
const hasFlag = (name) => [...args, ...(process.env.GOFLAGS ?? "").split(" ")].some((word) => name.test(word));
const [wantsJson, isVerbose] = [hasFlag(/^--?json(=true)?$/), hasFlag(/^--?(v|v=true|bench.*)$/)];
// Go wants -C before any other flag.
const directory = args[1] === "-C" ? args.splice(1, 2) : [];
const outcomes = { pass: "passed", fail: "failed", skip: "skipped" };
const printed = new Map();
const ended = [];
const unfinished = new Map();

start("go");
const go = spawn("go", ["test", ...directory, "-json", "-count=1", ...args.slice(1)], {
  stdio: ["inherit", "pipe", "inherit"],
});
createInterface({ input: go.stdout }).on("line", onLine);
go.on("close", (code) => {
  process.exitCode = code ?? 1;
  recordAll();
});

function onLine(line) {
  if (wantsJson) console.log(line);
  const event = parse(line);
  if (!event) {
    // Before Go 1.24, a failed build is plain text.
    const failed = /^FAIL\s+(\S+) \[(.* failed)\]/.exec(line);
    if (failed) broken(failed[1], failed[2]);
    if (!wantsJson) console.log(line);
    return;
  }
  const { Action, ImportPath, Package = ImportPath, Test = "", Output, FailedBuild } = event;
  const key = `${Package} ${Test}`.trim();
  if (Output) {
    if (!wantsJson && (isVerbose || !Test)) process.stdout.write(Output);
    if (!Output.startsWith("=== ")) printed.set(key, `${printed.get(key) ?? ""}${Output}`.slice(0, 100_000));
  }
  if (Action === "run") unfinished.set(key, { Package, Test });
  if (!outcomes[Action]) return;
  if (Test) finish(Package, Test, outcomes[Action]);
  else if (Action === "fail") failPackage(Package, FailedBuild);
}

function finish(Package, Test, outcome) {
  const key = `${Package} ${Test}`;
  const message = outcome === "failed" ? printed.get(key) : undefined;
  if (message && !wantsJson && !isVerbose) process.stdout.write(message);
  ended.push({ Package, Test, outcome, message });
  unfinished.delete(key);
  printed.delete(key);
}

/** A timeout or an exit leaves tests with no end. If no test is to blame, the package is. */
function failPackage(name, failedBuild) {
  for (const { Package, Test } of unfinished.values()) if (Package === name) finish(Package, Test, "failed");
  if (!ended.some(({ Package, outcome }) => Package === name && outcome === "failed"))
    broken(name, printed.get(failedBuild) ?? printed.get(name) ?? "failed");
}

function recordAll() {
  const files = filesOf([...new Set(ended.map(({ Package }) => Package))]);
  const keysAbove = ({ Package, Test }) =>
    [...Test.matchAll(/\//g)].map(({ index }) => `${Package} ${Test.slice(0, index)}`);
  const parents = new Set(ended.flatMap(keysAbove));
  const excused = new Set(ended.filter(({ outcome }) => outcome === "failed").flatMap(keysAbove));
  for (const { Package, Test, outcome, message } of ended) {
    const key = `${Package} ${Test}`;
    const names = Test.split("/");
    if (!parents.has(key) || (outcome === "failed" && !excused.has(key)))
      test([Package, ...names], files.get(`${Package} ${names[0]}`), outcome, message);
  }
}

/** The file of each test function, which Go's events do not name. */
function filesOf(packages) {
  const files = new Map();
  if (packages.length === 0) return files;
  const list = ["list", ...directory, "-e", "-find", "-f", "{{.ImportPath}}\t{{.Dir}}", ...packages];
  for (const line of spawnSync("go", list, { encoding: "utf8" }).stdout.split("\n")) {
    const [name, folder] = line.split("\t");
    for (const file of folder ? readdirSync(folder).filter((each) => each.endsWith("_test.go")) : [])
      for (const match of readFileSync(`${folder}/${file}`, "utf8").matchAll(/^func ([^\s(]+)\(/gm))
        files.set(`${name} ${match[1]}`, `${folder}/${file}`);
  }
  return files;
}

function parse(line) {
  try {
    return line.startsWith("{") ? JSON.parse(line) : undefined;
  } catch {
    return undefined;
  }
}

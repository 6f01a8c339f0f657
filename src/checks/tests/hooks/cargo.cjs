// Stands in for `cargo test`, and reads what it prints, since stable Rust has no format for programs.
const { spawn, spawnSync } = require("node:child_process");
const { existsSync } = require("node:fs");
const { dirname, resolve } = require("node:path");
const { stripVTControlCharacters } = require("node:util");
const { broken, start, test } = require("./record.cjs");

// A quiet run names no tests, and by default a failure keeps the later targets from running.
const args = process.argv.slice(2).filter((word) => !["-q", "--quiet", "--no-fail-fast"].includes(word));
args.splice(args[0].startsWith("+") ? 2 : 1, 0, "--no-fail-fast");

start("cargo");
// Cargo names a target on one stream and its tests print on the other, so only one pipe keeps their order.
const cargo = spawn("sh", ["-c", 'exec cargo "$@" 2>&1', "sh", ...args], { stdio: ["inherit", "pipe", "inherit"] });
let output = "";
cargo.stdout.setEncoding("utf8").on("data", (text) => {
  process.stdout.write(text);
  if (output.length < 64_000_000) output += text;
});
cargo.on("close", (code) => {
  process.exitCode = code ?? 1;
  const [build, ...parts] = stripVTControlCharacters(output).split(/^(?= +(?:Running .*\)|Doc-tests \S+)$)/m);
  for (const [, name] of build.matchAll(/^error: could not compile (.*?)(?: due to.*)?$/gm))
    broken(name, build.slice(build.search(/^error/m)));
  const workspace = metadata();
  for (const part of [build, ...parts]) readTarget(part, workspace);
});

function metadata() {
  const manifest = /--manifest-path[=\0]([^\0]+)/.exec(args.join("\0"))?.[1];
  const flags = ["--no-deps", "--offline", "--format-version=1", ...(manifest ? ["--manifest-path", manifest] : [])];
  const { status, stdout } = spawnSync("cargo", ["metadata", ...flags], { encoding: "utf8", maxBuffer: 2 ** 26 });
  return status === 0 ? JSON.parse(stdout) : { packages: [], workspace_root: "." };
}

function readTarget(text, { packages, workspace_root }) {
  const [, path, binary] = /^ +Running (?:unittests )?(.*) \(.*\/(.*)-\w+\)$/m.exec(text) ?? [];
  const roots = packages
    .flatMap(({ targets }) => targets)
    .filter(({ name, src_path }) => name.replaceAll("-", "_") === binary && src_path.endsWith(`/${path}`));
  const [run, ...rest] = text.split(/^(?:failures|successes):$/m);
  const report = rest.join("");
  const hasEnded = /^test result: /m.test(text);
  for (const [, name, said] of run.matchAll(/^test (.+?)(?: - should panic| - compile(?: fail)?)? \.\.\. (.*)/gm)) {
    // What a test's child process prints can push the outcome off its line.
    const isFailed = said === "FAILED" || report.includes(`\n    ${name}\n`) || (!hasEnded && said !== "ok");
    const outcome = said.startsWith("ignored") ? "skipped" : isFailed ? "failed" : "passed";
    const message = isFailed ? report.split(`---- ${name} stdout ----\n`)[1]?.split("\n---- ")[0].trim() : "";
    const doc = /^(.+?) - (.*?) ?\(line \d+\)$/.exec(name);
    const names = name.split("::");
    if (doc) test(["doc", doc[2] || "crate"], resolve(workspace_root, doc[1]), outcome, message);
    else test(names, roots.length === 1 ? fileOf(roots[0].src_path, names) : null, outcome, message);
  }
}

/** The file of the innermost module that has one. */
function fileOf(root, names) {
  const folders = names.map((_, index) => resolve(dirname(root), ...names.slice(0, index))).slice(1);
  return folders.flatMap((folder) => [`${folder}.rs`, `${folder}/mod.rs`]).findLast((file) => existsSync(file)) ?? root;
}

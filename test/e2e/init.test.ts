import { mkdirSync, readdirSync, readFileSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { execaSync } from "execa";
import { expect, test } from "vitest";
import { loadProfile } from "../../src/profile/load.ts";
import { key, makeProject, writeFiles } from "../support/project.ts";

test.each([
  ["Node", { "package.json": '{"scripts":{"test":"node --test"}}', "package-lock.json": "{}" }, "npm ci", "npm test"],
  ["Python", { "pyproject.toml": "[project]", "uv.lock": "" }, "uv sync --frozen", "uv run --no-sync pytest"],
  ["Go", { "go.mod": "module shop", "package.json": "{}" }, "go mod download", "go test ./..."],
  ["Rust", { "Cargo.toml": "[package]" }, "cargo fetch", "cargo test"],
])("init writes a profile that loads for a %s project", async (kind, files, setup, command) => {
  const { paths, pipeline } = await makeProject({ files });
  rmSync(paths.profile);
  expect(await pipeline("init")).toContain(`(${kind})\n  Found no key`);
  expect(loadProfile(paths.profile).checks).toMatchObject({ setup, test: command });
});

test("init in a project of a monorepo writes a profile for that folder, and elsewhere one for the root", async () => {
  const files = { "go.mod": "", "docs/a.md": "", "apps/shop/Cargo.toml": "[package]" };
  const { paths, root, run } = await makeProject({ files });
  rmSync(paths.profile);
  for (const folder of ["apps/shop", "docs"]) await run(["init"], { cwd: join(root, folder) });
  expect([join(root, "apps/shop/pipeline.toml"), paths.profile].map(loadProfile)).toMatchObject([
    { project: { name: "shop", workdir: "." }, workdir: "apps/shop", checks: { test: "cargo test" } },
    { workdir: ".", checks: { test: "go test ./..." } },
  ]);
});

test("init picks models from keys and Pi's login, writes no key, and overwrites nothing", async () => {
  const { paths, home, run, pipeline } = await makeProject({ files: { "go.mod": "" }, env: { GEMINI_API_KEY: key } });
  rmSync(paths.profile);
  writeFiles(home, { ".pi/agent/auth.json": JSON.stringify({ openai: { type: "api_key", key } }) });
  await pipeline("init");
  expect(loadProfile(paths.profile).roles.coder.map((model) => model.split("/")[0])).toEqual(["openai", "google"]);
  const written = readFileSync(paths.profile, "utf8");
  expect(written).not.toContain(key);
  const again = await run(["init"], { env: { HOME: home, PATH: process.env.PATH } });
  expect(again).toMatchObject({ exitCode: 1, stderr: expect.stringContaining("exists already") });
  expect(readFileSync(paths.profile, "utf8")).toBe(written);
});

test("doctor is green on a sound project, names each fault of another, and calls no model", async () => {
  const { pipeline, run, configure, file, env, scratch, asks } = await makeProject();
  expect(await pipeline("doctor")).toMatch(/✓ tests: [^]*Ready/);

  configure({ checks: { test: "echo sums differ; exit 1" } });
  file(1, "");
  const red = await run(["doctor"], { env: { ...env, MADE_UP_KEY: "" } });
  expect(red.exitCode).toBe(1);
  expect(red.stdout).toMatch(
    /✗ scripted\/coder: .*MADE_UP_KEY is not set[^]*✗ issues: .*1\.md[^]*✗ tests: .*\n[^]*sums differ/,
  );

  configure({ checks: { rungs: [{ name: "lint", run: "echo untidy; exit 1" }] } });
  expect((await run(["doctor"])).stdout).toMatch(/✓ tests: [^]*✗ lint: checks\.rungs\[0\][^]*untidy/);

  configure({ checks: { test: "sleep 600" } });
  const slow = run(["doctor"]);
  slow.stdout.on("data", (text) => String(text).includes("… tests: running `sleep 600`") && slow.kill("SIGINT"));
  expect(await slow).toMatchObject({ exitCode: 1, stderr: "Interrupted. No money was spent." });
  expect(readdirSync(join(scratch, "state")).filter((name) => name.startsWith("doctor-"))).toEqual([]);

  const bin = join(scratch, "bin");
  mkdirSync(bin);
  symlinkSync(execaSync("which", ["git"]).stdout, join(bin, "git"));
  expect((await run(["doctor"], { env: { ...env, PATH: bin } })).stdout).toContain("✗ tmux: is not installed");
  expect((await run(["init"], { env: { ...env, PATH: scratch } })).stderr).toMatch(/^git is not installed/);
  expect((await run(["init"], { cwd: scratch })).stderr).toContain("is not in a git repository");
  expect(asks).toEqual([]);
});

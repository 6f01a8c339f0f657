import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Octokit } from "@octokit/rest";
import { execaSync } from "execa";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { writeWorkflows } from "../../src/init/workflows.ts";
import { packageFile } from "../../src/paths.ts";
import { profileSchema } from "../../src/profile/schema.ts";
import { samples } from "../support/ecosystems.ts";
import { makeProject, scratchFolder, writeFiles } from "../support/project.ts";

const hasActionlint = !execaSync("actionlint", ["-version"], { reject: false }).failed;
const fileOf = (root, name) => join(root, `.github/workflows/pipeline-${name}.yml`);
const read = (root, name) => parse(readFileSync(fileOf(root, name), "utf8"));
const odd = `echo "it's" '\${{ github.token }} $& #: x'\n  false\necho '}} \${{' \\\n  end`;
const checks = { setup: "true", test: odd, rungs: [{ name: "lint", run: "no" }] };

function written(files) {
  const root = scratchFolder();
  writeFiles(root, files);
  writeWorkflows(root, {
    ...profileSchema.parse({ checks, roles: {}, jail: { env: ["A=${{ b }}=c", "PASSED"] } }),
    root,
    repository: root,
    workdir: ".",
  });
  return root;
}

const toolchains = [
  [{ "package.json": "{}", "pnpm-lock.yaml": "", ".nvmrc": "24" }, /setup-node[^]*\.nvmrc[^]*corepack enable/],
  [{ "pyproject.toml": "", "uv.lock": "" }, /setup-python[^]*pipx install uv/],
  [{ "go.mod": "" }, /setup-go[^]*go\.mod/],
  [{ "Cargo.toml": "" }, /rustup/],
  [samples.Maven.files, /setup-java[^]*temurin/],
  [{ ...samples.Gradle.files, ".java-version": "17" }, /java-version-file: \.java-version/],
  [samples[".NET"].files, /setup-dotnet/],
  [samples.Bundler.files, /setup-ruby/],
  [samples.Composer.files, /setup-php/],
  [samples.Mix.files, /setup-beam/],
  [samples.Yarn.files, /corepack enable/],
  [samples.Bun.files, /install --global bun/],
  [samples.Deno.files, /setup-deno/],
  [samples.Poetry.files, /pipx install poetry/],
  [samples.Go.files, /golangci-lint-action/],
  [{}, /persist-credentials: false\s+- name: setup/],
];

test("init --workflows keeps the profile and its commands intact, and overwrites nothing", async () => {
  const { root, paths, run, pipeline } = await makeProject({ profile: { checks } });
  const profile = readFileSync(paths.profile, "utf8");
  expect(await pipeline("init", "--workflows")).toMatch(/Wrote .*checks\.yml.\nWrote .*labels\.yml/);
  expect(readFileSync(paths.profile, "utf8")).toBe(profile);
  const { on, permissions, jobs } = read(root, "checks");
  expect({ on, permissions }).toEqual({ on: ["push", "pull_request"], permissions: { contents: "read" } });
  const evaluated = (text) => text.replaceAll(/\$\{\{(.*?)\}\}/gs, (_, inside) => inside.match(/^ '(.*)' $/)[1]);
  expect(jobs.checks.steps.slice(1).map((step) => evaluated(step.run))).toEqual(["true", odd, "no"]);
  expect(await pipeline("init", "--workflows")).toContain("up to date");

  writeFileSync(fileOf(root, "checks"), "mine");
  rmSync(fileOf(root, "labels"));
  const refused = await run(["init", "--workflows"]);
  expect(refused).toMatchObject({ exitCode: 1, stderr: expect.stringMatching(/checks\.yml differs[^]*Wrote/) });
  expect(readFileSync(fileOf(root, "checks"), "utf8")).toBe("mine");

  for (const file of [paths.profile, fileOf(root, "checks")]) rmSync(file);
  writeFiles(root, { "go.mod": "module shop" });
  expect(await pipeline("init", "--workflows")).toContain("Wrote pipeline.toml");
  expect(read(root, "checks").jobs.checks.steps.at(-1).run).toBe("go test ./...");
});

test.each(toolchains)("the checks get the toolchain of %j", (files, expected) => {
  expect(readFileSync(fileOf(written(files), "checks"), "utf8")).toMatch(expected);
});

test.skipIf(!hasActionlint && !process.env.CI)("the workflows, and this repository's own, pass actionlint", () => {
  const roots = toolchains.map(([files]) => written(files));
  const files = roots.flatMap((root) => [fileOf(root, "checks"), fileOf(root, "labels")]);
  // What shellcheck thinks of a profile's commands is not ours to mend.
  expect(execaSync("actionlint", ["-shellcheck=", ...files, packageFile(".github/workflows/ci.yml")]).stdout).toBe("");
});

test.each([
  ["a private member's issue with a milestone", "write", { title: "v1" }, []],
  ["an admin's issue with none", "admin", null, ["needs-milestone"]],
  ["a reader's issue", "read", null, ["needs-milestone", "from-user"]],
  ["the issue of someone unknown", undefined, { title: "v1" }, ["from-user"]],
])("%s is labelled as it should be, and nothing else is written", async (_, permission, milestone, labels) => {
  const { permissions, jobs } = read(written({}), "labels");
  const { script } = jobs.label.steps[0].with;
  expect(permissions).toEqual({ issues: "write" });
  expect(script).not.toContain("${{");
  const writes = [];
  const fetch = async (url, { method, body }) => {
    if (method !== "GET") writes.push([method, new URL(url).pathname, JSON.parse(body)]);
    const known = method !== "GET" || (permission && url.endsWith("/repos/acme/shop/collaborators/ann/permission"));
    return Response.json({ permission }, { status: known ? 200 : 404 });
  };
  const issue = { number: 7, milestone, user: { login: "ann" }, author_association: "NONE" };
  const AsyncFunction = (async () => {}).constructor;
  await new AsyncFunction("github", "context", script)(new Octokit({ request: { fetch } }), {
    repo: { owner: "acme", repo: "shop" },
    payload: { issue },
  });
  expect(writes).toEqual(labels.length ? [["POST", "/repos/acme/shop/issues/7/labels", { labels }]] : []);
});

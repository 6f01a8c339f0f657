import { readdirSync } from "node:fs";
import { execaSync } from "execa";
import { expect, test } from "vitest";
import { packageFile } from "../../src/paths.ts";
import { loadProfile } from "../../src/profile/load.ts";
import { makeProject, scratchFolder, writeFiles } from "../support/project.ts";

const example = (name) => loadProfile(packageFile("projects/examples", name));

test.each(readdirSync(packageFile("projects/examples")))("the example profile %s loads", (name) => {
  expect(example(name).steps.at(-1).kind).toBe("close");
});

test("the writing example's checks catch a long chapter and a missing source", () => {
  const { checks } = example("writing.toml");
  const cwd = scratchFolder();
  const complaints = () =>
    [checks.test, checks.rungs[0].run].map(
      (script) => execaSync("bash", ["-c", script], { cwd, reject: false }).stdout,
    );
  writeFiles(cwd, { "chapters/1.md": "Short [@one].\n", "references.bib": "@book{one,\n}\n" });
  expect(complaints()).toEqual(["", ""]);
  writeFiles(cwd, { "chapters/2.md": `${"word ".repeat(5000)}[@one; @two]\n` });
  expect(complaints()).toEqual([expect.stringContaining("2.md has"), "@two is not in references.bib"]);
});

test("steps draws the flow and each role's reach, and an override is checked like the rest of the profile", async () => {
  const project = await makeProject({
    profile: { project: { preset: "thorough" }, step: { review: { retries: 1 } }, jail: { env: ["COLOUR=teal"] } },
  });
  const drawn = await project.pipeline("steps");
  expect(drawn).toMatch(/review +reviewer: correctness, tests, scope +→ sync +✗ fix, 1 time/);
  expect(drawn).not.toMatch(/approve-spec|teal|MADE_UP_KEY/);
  const { roles } = JSON.parse(await project.pipeline("steps", "--json"));
  expect(roles.map(({ role, network }) => `${role} ${network}`)).toEqual([
    "triager false",
    "planner false",
    "coder true",
    "reviewer false",
    "set-up true",
    "checks false",
  ]);
  expect(roles[2].variables).toContain("COLOUR");

  for (const [step, complaint] of [
    [{ reveiw: { retries: 1 } }, 'step.reveiw: unknown key; did you mean "review"?'],
    [{ spec: { prompt: "missing.md" } }, "unknown prompt"],
    [{ triage: { result: { type: "thing" } } }, "step.triage.result: expected a JSON Schema"],
    [{ "final-checks": { enabled: false } }, "unchecked"],
  ]) {
    project.configure({ step });
    expect(await project.run(["steps"])).toMatchObject({ exitCode: 2, stderr: expect.stringContaining(complaint) });
  }
});

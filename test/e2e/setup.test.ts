import { existsSync, readFileSync, renameSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { makeProject, scratchFolder, writeFiles } from "../support/project.ts";
import { bash, coding, done, feature, sampleFiles } from "../support/scripts.ts";

test("four issues with one lock file and two coders run set-up once, and what is left out is shown and kept", async () => {
  const cache = scratchFolder();
  const extra = {
    1: [bash("echo '{}' > data/rates.json")],
    2: [bash("echo mine > notes.local"), ["write", { path: "build/deploy.sh", content: "true\n" }]],
    3: [bash("mkdir build; touch build/bundle.js results.local")],
    4: [],
  };
  const project = await makeProject({
    script: coding(({ item }) => ({ calls: [feature(item), ...extra[item], done()] })),
    files: { ...sampleFiles, "deps.lock": "one\n", ".gitignore": "node_modules\nbuild\n*.local\n" },
    profile: {
      run: { coders: 2 },
      jail: { caches: [cache] },
      checks: {
        setup: `echo ran >> ${cache}/runs; mkdir data node_modules && cp deps.lock node_modules`,
        setup_inputs: ["deps.lock"],
        test: 'date > results.local; cmp deps.lock node_modules/deps.lock && for t in test/*.sh; do sh -e "$t" || exit; done',
      },
    },
  });
  for (const id of [1, 2, 3, 4]) project.file(id);
  await project.drain();

  expect(project.landed()).toHaveLength(4);
  expect(readFileSync(join(cache, "runs"), "utf8")).toBe("ran\n");
  expect(project.git("-C", project.remote, "show", "integration:data/rates.json")).toBe("{}");
  const reviews = project.asks.filter(({ role, brief }) => role === "reviewer" && brief.includes("## Left out"));
  expect(reviews.map(({ item }) => item)).toEqual(["2"]);
  expect(JSON.parse(await project.pipeline("show", "2", "--json")).leftOut).toEqual(["build/deploy.sh", "notes.local"]);
  expect(await project.pipeline("show", "2")).toContain("left out of the commit: build/deploy.sh, notes.local");
  expect([1, 2, 3, 4].filter((id) => existsSync(project.paths.tree(`item-${id}`)))).toEqual([2]);
  expect(await project.pipeline("clean")).toMatch(/ignored by git.*notes\.local/);
});

test("a profile in a subfolder runs, matches and protects from that folder", async () => {
  const inShop = (files) =>
    Object.fromEntries(Object.entries(files).map(([name, text]) => [`apps/shop/${name}`, text]));
  const changes = {
    1: [feature(1)],
    2: [bash("echo true >> check.sh; echo >> pipeline.toml; echo >> prices.csv")],
  };
  const own = {
    "check.sh": 'for t in test/*.sh; do sh -e "$t" || exit; done\n',
    "AGENTS.md": "Shop rule.",
    "prices.csv": "",
  };
  const project = await makeProject({
    script: coding(({ item }) => ({ calls: [...changes[item], done()] })),
    files: { ...inShop({ ...sampleFiles, ...own }), "AGENTS.md": "Company rule.", "check.sh": "exit 1\n" },
    profile: {
      project: { workdir: "." },
      jail: { copy: [".env.test"] },
      checks: {
        setup: "cp .env.test installed",
        test: "test -f installed && sh check.sh",
        test_only: "for t in {files}; do sh -e $t || exit; done",
        protected: ["*.csv"],
        rungs: [{ name: "source", run: "test -d src", paths: ["src/**"] }],
      },
    },
  });
  const cwd = join(project.root, "apps/shop");
  renameSync(project.paths.profile, join(cwd, "pipeline.toml"));
  project.git("add", ".");
  project.git("commit", "--quiet", "--message", "Add the profile");
  project.git("push", "--quiet", "origin", "main");
  writeFiles(cwd, { ".env.test": "", ".pipeline/issues/1.md": "# One\n", ".pipeline/issues/2.md": "# Two\n" });
  const json = async (...args) => JSON.parse((await project.run([...args, "--json"], { cwd })).stdout);
  expect(await project.run(["run", "--until-idle"], { cwd })).toMatchObject({ exitCode: 0 });

  const { change, checks, status } = await json("show", "1");
  expect([status, change.files]).toEqual(["closed", ["apps/shop/src/f1.sh", "apps/shop/test/f1.sh"]]);
  expect(checks.rungs.filter(({ result }) => result !== "green")).toEqual([]);
  expect(project.asks[0].brief).toMatch(/The project is in `apps\/shop`.*Company rule.*Shop rule/s);
  const { reason } = await json("show", "2");
  for (const why of ["a script that the checks run", "the profile", "a protected file"]) expect(reason).toContain(why);
});

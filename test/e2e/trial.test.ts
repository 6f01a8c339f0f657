import { expect, test } from "vitest";
import { makeProject } from "../support/project.ts";
import { bash, done } from "../support/scripts.ts";

const models = [
  { id: "cheap", cost: { input: 10, output: 100 } },
  { id: "strong", cost: { input: 100, output: 1000 } },
];
const real = (name, value) => ({
  [`src/${name}.sh`]: `echo ${value}\n`,
  [`test/${name}.sh`]: `[ "$(sh src/${name}.sh)" = ${value} ] # the real test\n`,
});
/** Whatever it writes, its own test agrees. */
const write = (name, value) =>
  bash(`echo 'echo ${value}' > src/${name}.sh; echo '[ "$(sh src/${name}.sh)" = ${value} ]' > test/${name}.sh`);

test("a trial ranks models by the real tests, within its cap and across a kill, and pushes nothing", {
  tags: "slow",
}, async () => {
  const killed = Promise.withResolvers();
  const project = await makeProject({
    async script({ brief, model, step }) {
      const name = brief.includes("The issue asks for two") ? "two" : "one";
      if (project.asks.length === 1) return { calls: [lookAround()] };
      if (step === 1) await killed.promise;
      return { calls: [write(name, model === "cheap" && name === "two" ? "three" : name), done()] };
    },
    profile: { roles: { coder: ["scripted/cheap"] }, providers: { scripted: { models } } },
  });
  const { root, remote, paths, git, asks } = project;
  const lookAround = () =>
    bash(`git cat-file --batch-all-objects --batch | grep -ac 'the real test'; git log --all --format=%s | head -1
      grep -rls 'the real test' ${root} ${remote} ${paths.state}; ls ${root} ${remote} ${paths.state}/trials/*/judge 2>/dev/null | grep -c 'src\\|objects\\|mirror'; true`);
  project.commit(real("two", "two"), "Add it\n\nIssue: #7");
  project.file(7, "---\nstatus: closed\n---\n# The issue asks for two\n\nDepends on #1");
  project.commit({ "src/note.txt": "a\n", "test/note.sh": "true\n" }, "Prove nothing");
  project.commit(real("one", "one"), "Add one");
  project.commit({ "README.md": "Hello\n" }, "Add a page");
  project.commit({ "src/note.txt": "b\n", "test/note.sh": "false\n" }, "Break a test");
  git("push", "--quiet", "origin", "main");
  const refs = () => [git("for-each-ref"), git("-C", remote, "for-each-ref"), git("status", "--short")];
  const before = refs();

  const trial = ["trial", "--models", "cheap,scripted/strong"];
  expect(await project.pipeline(...trial)).toMatch(
    /Break a test\n.*do not pass after it\n.*Add one\n.*Prove nothing\n.*pass before it too[^]*4 attempts[^]*dry run/,
  );
  expect(asks).toEqual([]);

  const first = project.run([...trial, "--apply"]);
  await expect.poll(() => asks.length).toBe(2);
  first.kill("SIGKILL");
  await first;
  killed.resolve();
  // The first commit tried is the later one, so the only real test in its history is that of the earlier.
  expect(asks[1].results).toEqual([expect.stringMatching(/^1\nProve nothing\n\S+\/work\/test\/two\.sh\n0\n$/)]);

  expect(await project.pipeline(...trial, "--apply", "--cap", "0.1")).toMatch(/\[2\/4\][^]*cap of \$0\.10 is reached/);
  expect(asks.map(({ model }) => model)).toEqual(["cheap", "cheap", "strong"]);

  const printed = await project.pipeline(...trial, "--apply");
  expect(printed).toMatch(/strong +2 of 2 +\$0\.40 +[\d.]+\nscripted\/cheap +1 of 2 +\$0\.06[^]*sample is 2 commits/);
  expect(printed).toContain('coder = ["scripted/cheap"]\n\n[run]\nescalate = ["scripted/strong"]');
  expect(asks).toHaveLength(5);
  expect(refs()).toEqual(before);
  expect(project.tmux("list-panes", "-a")).toBe("");
  expect(await project.run(["trial", "--models", "nonesuch"])).toMatchObject({ exitCode: 2 });
});

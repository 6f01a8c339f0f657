import { renameSync } from "node:fs";
import { expect, test } from "vitest";
import { Outage } from "../../../src/errors.ts";
import { landedRecordOf } from "../../../src/git/landed.ts";
import { maintained } from "../../support/repository.ts";

test("a landed commit is lost only if no squash, rebase or cherry-pick holds its change", async () => {
  const { project, sh } = await maintained("seq 20 > list");
  const { mirror } = project;
  const record = landedRecordOf(mirror);
  const edits = ["sed -i 1s/.*/one/ list", "sed -i 1s/.*/first/ list", "echo b > b", "echo c > c"];
  sh(`git switch --quiet --create integration; ${edits.map((edit) => `${edit}; save`).join("; ")}`);
  sh("git push --quiet origin integration; git switch --quiet main");
  const commits = sh("git rev-list --reverse main..integration").split("\n");
  async function lostAfter(script) {
    sh(script);
    const { branches } = await mirror.fetch();
    await record.keep(commits.map((sha, index) => ({ item: String(index + 1), sha })));
    const lost = await record.findLost({ tips: [branches.baseSha, branches.defaultSha], isDealtWith: () => false });
    return lost.map(({ item }) => item);
  }

  expect(await lostAfter("true")).toEqual([]);
  expect(await lostAfter("git push --quiet origin :integration")).toEqual(["1", "2", "3", "4"]);
  const squash = `sed -i 20s/.*/last/ list; save; git merge --quiet --squash ${commits[1]}; save`;
  expect(await lostAfter(`${squash}; sed -i 1s/.*/1st/ list; save; git push --quiet origin main`)).toEqual(["3", "4"]);
  expect(await lostAfter(`git cherry-pick ${commits[3]}; git push --quiet origin main`)).toEqual(["3"]);
  expect(await lostAfter("git push --quiet --force origin main~1:main")).toEqual(["3", "4"]);
});

test("a push does not bring back what was taken off the base since the last fetch", async () => {
  const { project, sh } = await maintained("");
  sh("git switch --quiet --create integration; save; save; git push --quiet origin integration integration:next");
  sh("git push --quiet --force origin integration~1:integration");
  const { tip } = await project.mirror.fetch();
  sh("git push --quiet --force origin main:integration");
  expect(await project.mirror.push(sh("git rev-parse integration"), tip)).toBe(false);
});

test("a remote that has worked and then vanishes is waited for", async () => {
  const { project, remote } = await maintained("");
  renameSync(remote, `${remote}.away`);
  await expect(project.mirror.fetch()).rejects.toThrow(Outage);
  renameSync(`${remote}.away`, remote);
  await expect(project.mirror.fetch()).resolves.toMatchObject({ branches: { default: "main" } });
});

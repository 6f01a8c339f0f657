import { renameSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { rebase } from "../../../src/git/changes.ts";
import { exportCommit } from "../../../src/git/export.ts";
import { treeProofs } from "../../../src/git/prove-trees.ts";
import { checkOut } from "../../../src/git/trees.ts";
import { lacks, maintained } from "../../support/repository.ts";

test("a tree has the bytes, links and modes of the maintainer's own clone, and commits them back", async () => {
  const { project, tip, code, blob, inside, sh, scratch, remote } = await maintained(
    `printf 'old\\r\\n' > early.txt; save
     printf '%s\\n' '*.txt text' '*.bat eol=crlf' '*.id ident' '*.ps1 working-tree-encoding=UTF-16LE' '*.sh -text' \\
       'a.bat export-ignore' 'a.md export-subst' > .gitattributes
     printf 'a\\r\\n' > a.bat; echo '$Id$' > a.id; printf 'a\\0\\n\\0' > a.ps1; echo '$Format:%H$' > a.md
     echo true > run.sh; chmod +x run.sh; ln -s a.md link; git add .gitattributes a.* run.sh link; git commit -qm More
     git update-index --assume-unchanged early.txt; git config --global core.autocrlf true`,
  );
  const state = "cksum a.* early.txt; readlink link; find run.sh -perm -100";
  const expected = sh(`git clone -q ${remote} copy; cd copy; ${state}`, scratch);
  await exportCommit(project, "build", tip);
  expect(await inside("build", state)).toBe(expected);
  const { head, files } = await code(
    `touch early.txt; printf 'b\\r\\n' > b.md; printf 'b\\0\\r\\0\\n\\0' > b.ps1; cp a.id b.id; cp -p run.sh new.sh; ln -s b.md b.link`,
  );
  expect(await inside("coder", state)).toBe(expected);
  expect(files).toEqual(["b.id", "b.link", "b.md", "b.ps1", "new.sh"]);
  expect(await Promise.all(["b.md", "b.ps1", "b.id"].map((path) => blob(head, path)))).toEqual([
    "b\n",
    "b\n",
    "$Id$\n",
  ]);
  expect(await project.mirror.git(["ls-tree", head, "b.link", "new.sh"])).toMatch(/^120000.*\n100755/);
});

test("the maintainer's own ignore rules, attributes and filters apply", async () => {
  const { code, blob, read } = await maintained(
    `mkdir -p ~/.config/git .git/info; echo '*.swp' > ~/.config/git/ignore; printf 'notes/\\n!keep.swp' > .git/info/exclude
     git config core.attributesFile '~/attributes'; echo '*.up filter=upper' > ~/attributes; echo '*.dos eol=crlf' > .git/info/attributes
     echo 'tr a-z A-Z' > upper.sh; git config filter.upper.clean 'sh "./upper.sh"'; git config filter.upper.smudge 'tr A-Z a-z'
     echo a > a.up; echo a > a.dos`,
  );
  const { head, files, held } = await code(
    "mkdir notes; touch a.swp keep.swp notes/a; echo b > b.up; echo >> upper.sh",
  );
  expect(files).toEqual(["b.up", "keep.swp", "upper.sh"]);
  expect([read("coder", "a.up"), read("coder", "a.dos"), await blob(head, "b.up")]).toEqual(["a\n", "a\r\n", "B\n"]);
  expect(held).toEqual(["upper.sh edits a script that git runs as a filter or a merge driver"]);
});

test.skipIf(lacks("git-crypt"))(
  "git-crypt's files stay encrypted, no plain one lands, and doctor says so",
  async () => {
    const { project, tip, code, read } = await maintained(
      "git-crypt init; echo '*.secret filter=git-crypt' > .gitattributes; echo hidden > a.secret",
    );
    const { files, problems } = await code("echo plain > b.secret; touch other");
    expect(read("coder", "a.secret")).toContain("GITCRYPT");
    expect(files).toEqual(["b.secret", "other"]);
    expect(problems).toEqual([expect.stringContaining("b.secret needs the filter git-crypt")]);
    await expect((await treeProofs(project, tip)).filters()).rejects.toThrow("git-crypt does not work in the jail");
  },
);

test("a rebase follows the base's merge attributes and the maintainer's drivers, in the jail, and not a worker's", async () => {
  const { project, code, blob, sh } = await maintained(
    `printf '%s\\n' 'log merge=union' 'lock merge=newest' > .gitattributes; for file in log lock text; do echo start > $file; done
     printf '#!/bin/sh\\n[ ! -e %s ] && [ $3 = lock ] && cp "$2" "$1"\\n' "$PWD/newest" > newest; chmod +x newest; git config merge.newest.driver './newest %A %B %P'`,
  );
  const honest = await code("echo coder | tee -a log > lock");
  const sly = await code("echo coder >> text; echo 'text merge=union' >> .gitattributes", "sly");
  const harmless = await code("echo '*.svg linguist-generated -diff' >> .gitattributes", "harmless");
  sh("echo maintainer | tee -a log text > lock; save; git push -q origin main");
  const { tip } = await project.mirror.fetch();

  const { tree, conflict } = await rebase(project, honest.tree, tip);
  const texts = [await blob(tree.change.head, "log"), await blob(tree.change.head, "lock")];
  expect([conflict, ...texts]).toEqual([null, "start\nmaintainer\ncoder\n", "coder\n"]);
  expect((await rebase(project, sly.tree, tip)).conflict).toContain("text");
  expect([sly.held, harmless.held]).toEqual([[expect.stringContaining(".gitattributes edits attributes")], []]);
});

test("`git describe` says the same in a tree, and in an exported one away from the mirror", async () => {
  const { project, tip, inside, sh, folder, scratch } = await maintained(
    `git tag -am Old v0; save; save; git branch side; save; git tag -am One v1; save; git tag light
     git switch -q side; touch side; save; git switch -q main; git merge -q --no-edit side`,
  );
  const describe = "git describe --dirty; git describe --tags";
  await checkOut(project, "check", tip);
  expect(await inside("check", describe)).toBe(sh(describe));
  await exportCommit(project, "build", tip);
  renameSync(folder("build"), join(scratch, "host"));
  renameSync(project.mirror.folder, join(scratch, "away"));
  expect(sh(`${describe}; git fsck --no-dangling; git tag`, join(scratch, "host"))).toBe(`${sh(describe)}\nlight\nv1`);
});

test("a test that makes repositories of its own gets the same from git as in the maintainer's checkout", async () => {
  const { project, tip, inside, sh, scratch } = await maintained(
    `git config --global init.defaultBranch trunk; git config --global protocol.file.allow always
     git config --global http.extraHeader 'Authorization: made-up'`,
  );
  const suite = `git init -q lib; git -C lib commit -q --allow-empty -m One; git -C lib log --format='%an %D'
    git init -q app; cd app; git config user.name Test; git submodule -q add ../lib; git commit -qm Two; git log --format='%an %cn'`;
  await checkOut(project, "check", tip);
  const printed = await inside("check", suite);
  expect(printed).toBe(sh(suite, scratch));
  expect(printed).toMatch(/trunk\nTest Test$/);
  expect(await inside("check", "git config --list")).not.toContain("made-up");
});

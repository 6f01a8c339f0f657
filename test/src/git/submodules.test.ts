import { existsSync, readdirSync, renameSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { cleanTree } from "../../../src/checks/clean-tree.ts";
import { writeWhole } from "../../../src/files.ts";
import { cleanItem } from "../../../src/git/cleanup.ts";
import { exportCommit } from "../../../src/git/export.ts";
import { treeProofs } from "../../../src/git/prove-trees.ts";
import { absoluteUrl, submoduleCaches, submodulesAt } from "../../../src/git/submodules.ts";
import { checkOut } from "../../../src/git/trees.ts";
import { treeFolders } from "../../../src/jail/tree-folders.ts";
import { lacks, maintained } from "../../support/repository.ts";

const library = `git config --global protocol.file.allow always
  library() { git init -q "../$1"; (cd "../$1"; echo "$1" > name; eval "$2"; save); }`;
const withLibrary = `${library}; library lib; git submodule -q add ../lib vendor/lib`;

test.each([
  ["../b.git", "https://host/team/a.git", "https://host/team/b.git"],
  ["../../other/b", "https://host/team/a/", "https://host/other/b"],
  ["../b.git", "git@host:a.git", "git@host:b.git"],
  ["../../other/b", "git@host:team/a", "git@host:other/b"],
  ["./b", "/srv/a", "/srv/a/b"],
  ["https://else/b", "/srv/a", "https://else/b"],
])("the URL %s beside %s is %s", (url, parent, expected) => expect(absoluteUrl(url, parent)).toBe(expected));

test("nested, overridden and switched-off submodules are as the maintainer has them, in every tree", async () => {
  const { project, tip, inside, code, sh, folder, scratch } = await maintained(
    `${library}; library inner; library lib 'git submodule -q add ../inner "deep one"'; library moved; library off
     git submodule -q add ../lib vendor/lib; git submodule -q add ../moved moved; git submodule -q add ../off off
     git config -f .gitmodules submodule.moved.url ../gone; git config -f .gitmodules submodule.off.update none`,
    { profile: { checks: { setup: "git submodule update --init --recursive", setup_inputs: ["vendor/lib/name"] } } },
  );
  const names = "cat vendor/lib/name vendor/lib/deep*/name moved/name; ls off; git status --porcelain";
  expect((await cleanTree(project, "check", tip)).exitCode).toBe(0);
  await inside("check", "echo bad > vendor/lib/name; touch vendor/lib/stray");
  expect(await cleanTree(project, "check", tip)).toBeUndefined();
  expect(await inside("check", names)).toBe("lib\ninner\nmoved");
  expect(await code("touch new")).toMatchObject({ files: ["new"], problems: [], held: [] });

  await exportCommit(project, "build", tip);
  renameSync(folder("build"), join(scratch, "host"));
  renameSync(project.mirror.folder, join(scratch, "away"));
  expect(sh(`${names}; grep -rl ${scratch} . || true`, join(scratch, "host"))).toBe("lib\ninner\nmoved");
});

test("a moved pointer is held, and a new URL is not fetched before it is approved", async () => {
  const { project, code, read, sh, scratch, folder } = await maintained(
    `${withLibrary}; library extra; (cd ../lib; git mv name renamed; save)`,
  );
  const extra = sh("git rev-parse HEAD", join(scratch, "extra"));
  const { head, judged, held, problems } = await code(
    `(cd vendor/lib; git checkout -q ${sh("git rev-parse HEAD", join(scratch, "lib"))})
     mkdir extra; git update-index --add --cacheinfo 160000,${extra},extra
     printf '[submodule "extra"]\\npath = extra\\nurl = ../extra\\n' >> .gitmodules`,
  );
  expect(problems).toEqual([]);
  expect(held).toEqual([
    ".gitmodules edits the list of submodules",
    "extra adds a submodule's pointer",
    "vendor/lib edits a submodule's pointer",
  ]);
  await checkOut(project, "check", judged);
  expect(read("check", "vendor/lib/name")).toBe("lib\n");
  await checkOut(project, "check", head);
  expect([read("check", "vendor/lib/renamed"), existsSync(join(folder("check"), "vendor/lib/name"))]).toEqual([
    "lib\n",
    false,
  ]);
  expect([readdirSync(join(folder("check"), "extra")).length, submoduleCaches(project.mirror).length]).toEqual([0, 1]);

  await submodulesAt(project.mirror, head, { approved: true });
  await checkOut(project, "check", head);
  expect(read("check", "extra/name")).toBe("extra\n");
  await checkOut(project, "check", judged);
  expect(await code("true", "check")).toMatchObject({ files: [] });
});

test("edits inside a submodule or a repository of the coder's own are refused aloud, and kept", async () => {
  const { project, code, read } = await maintained(withLibrary);
  const { head, problems } = await code("echo edited > vendor/lib/name; git init -q own; echo mine > own/file");
  expect(problems).toEqual([
    expect.stringContaining("own is a git repository of its own"),
    expect.stringContaining("vendor/lib is a submodule, and its own remote lacks this commit"),
  ]);
  await checkOut(project, "coder", head);
  expect([read("coder", "vendor/lib/name"), read("coder", "own/file")]).toEqual(["edited\n", "mine\n"]);
});

test("a tree with new files in a submodule's folder is not removed", async () => {
  const { project, code } = await maintained(
    `${withLibrary}; library off; git submodule -q add ../off off; git config submodule.off.update none`,
  );
  const { tree } = await code("touch vendor/lib/new off/new", "item-1");
  writeWhole(treeFolders(project, "item-1").record, "{}");
  expect(await cleanItem(project, { id: "1", treeName: "item-1", issue: { open: false }, tree, checks: {} })).toMatch(
    /vendor\/lib.*off/s,
  );
});

test("a submodule that cannot be fetched is a fault only if the maintainer has it checked out", async () => {
  const { project, tip, sh, folder } = await maintained(`${withLibrary}; rm -rf ../lib`);
  await expect(treeProofs(project, tip).then(({ submodules }) => submodules())).rejects.toThrow(
    "the submodule vendor/lib cannot be fetched",
  );
  sh("rm -rf vendor/lib/.git");
  await checkOut(project, "check", tip);
  expect(readdirSync(join(folder("check"), "vendor/lib"))).toEqual([]);
  expect(await (await treeProofs(project, tip)).submodules()).toContain("vendor/lib is left empty");
});

test.skipIf(lacks("git-lfs"))("a submodule's LFS files hold real bytes", async () => {
  const { project, tip, read } = await maintained(
    `${library}; git lfs install; library lib 'git lfs track "*.bin"; printf bytes > a.bin'; git submodule -q add ../lib lib`,
  );
  await checkOut(project, "check", tip);
  expect(read("check", "lib/a.bin")).toBe("bytes");
});

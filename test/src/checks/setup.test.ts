import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { cleanTree, removeTree } from "../../../src/checks/clean-tree.ts";
import type { Item } from "../../../src/core/item.ts";
import { cleanItem } from "../../../src/git/cleanup.ts";
import { collect, prepareClone } from "../../../src/git/item-tree.ts";
import { checkOut } from "../../../src/git/trees.ts";
import { runIn } from "../../../src/jail/run.ts";
import { shellFor } from "../../../src/jail/shell.ts";
import { treeFolders } from "../../../src/jail/tree-folders.ts";
import { packageFile } from "../../../src/paths.ts";
import { untouchedTree } from "../../../src/project.ts";
import { openSample } from "../../support/opened.ts";
import { scratchFolder, writeFiles } from "../../support/project.ts";
import { sampleFiles } from "../../support/scripts.ts";

const { signal } = new AbortController();
const install = "mkdir -p node_modules/a && cp lock node_modules/a/index && ln -sfn a/index node_modules/link";

/** A project whose set-up reads `lock`, and notes each of its runs outside the tree. */
async function counted(setup, { files = {}, teardown = "", kind = "auto", readable = [] } = {}) {
  const cache = scratchFolder();
  const note = (what) => `echo ${what} $(basename "$(dirname "$PWD")") >> ${cache}/runs`;
  const checks = { setup: `${note("setup")}; ${setup}`, setup_inputs: ["lock"] };
  const sample = await openSample({
    files: { ...sampleFiles, lock: "one\n", ".gitignore": "node_modules\n", ...files },
    profile: {
      jail: { kind, readable, caches: [cache] },
      checks: { ...checks, ...(teardown && { teardown: `${teardown} && ${note("teardown")}` }) },
    },
  });
  const { project } = sample;
  const item = { id: "1", treeName: "item-1", issue: { title: "One", open: false }, checks: {}, tree: null } as Item;
  return {
    ...sample,
    item,
    runs: () => readFileSync(join(cache, "runs"), "utf8").trim().split("\n"),
    inside: async (tree, script) => (await runIn(shellFor(project, tree, "checks"), script)).output,
    prepare: async (tree) => void (item.tree = (await prepareClone(project, item, tree, signal)).tree),
    handIn: async () => (item.tree = await collect(project, item, item.tree, item.tree.base)),
  };
}

test.for(["bubblewrap", "sandbox-runtime", "off"])(
  "with the jail %s, trees that ask at once, or after a restart, get their own copies of one set-up",
  async (kind) => {
    const { project, tip, runs, inside, open } = await counted(`${install}; echo $PWD > ~/install.log`, { kind });
    await Promise.all(["a", "b"].map((tree) => cleanTree(project, tree, tip)));
    await inside("a", "echo spoilt >> node_modules/link");
    await cleanTree(await open(), "c", tip);
    expect(runs()).toHaveLength(1);
    for (const tree of ["b", "c"])
      expect(await inside(tree, "cat node_modules/link; find node_modules -type f -links +1")).toBe("one\n");
  },
);

test("a used tree is mended without set-up, and its untouched files are not written again", async () => {
  const files = { "src/kept.sh": "", "docs/a": "a\n", "notes.txt": "a\n" };
  const { project, tip, runs, inside, change } = await counted(install, { files });
  const state = "find . ~ -name .git -prune -o ! -type d -print | sort; cat node_modules/link src/* docs/a";
  await cleanTree(project, "a", tip);
  const [clean, stamp] = [await inside("a", state), await inside("a", "stat -c '%i %z' src/kept.sh")];
  await cleanTree(project, "a", await change({ "src/new.sh": "" }));
  await inside(
    "a",
    `cp -p src/greet.sh ~/old; echo 'echo HELLO' > src/greet.sh; touch -r ~/old src/greet.sh
     git update-index --skip-worktree src/greet.sh; echo two > node_modules/a/index; touch node_modules/a/more stray
     mv docs ~/docs; ln -s ~/docs docs; mkdir -p locked/in; chmod 0 locked`,
  );
  await cleanTree(project, "a", tip);
  expect([await inside("a", state), await inside("a", "stat -c '%i %z' src/kept.sh")]).toEqual([clean, stamp]);
  await inside("a", String.raw`touch "$(printf 'not\377text')"`);
  await cleanTree(project, "a", tip);
  expect(await inside("a", state)).toBe(clean);

  await cleanTree(project, "a", await change({ ".gitattributes": "*.txt text eol=crlf\n" }));
  expect(await inside("a", "cat notes.txt")).toBe("a\r\n");
  await cleanTree(project, "a", tip);
  expect(await inside("a", "cat notes.txt")).toBe("a\n");
  expect(runs()).toHaveLength(1);
});

test("a result that others will use is made from the base, whichever change asks first", async () => {
  const { project, tip, inside, change } = await counted("sh make.sh", { files: { "make.sh": "echo fair > made" } });
  await cleanTree(project, "a", await change({ "make.sh": "echo poison > made" }));
  await cleanTree(project, "b", tip);
  expect(await inside("a", "cat made make.sh")).toBe("fair\necho poison > made");
  expect(await inside("b", "cat made")).toBe("fair\n");
  await cleanTree(project, "a", await change({ "make.sh": "echo poison > more", made: "tracked\n" }));
  expect(await inside("a", "cat made")).toBe("tracked\n");
  await cleanTree(project, "a", tip);
  expect(await inside("a", "cat made more 2>/dev/null")).toBe("fair\n");
});

const binaryInBin = String.raw`mkdir -p node_modules/.bin; printf '\0%s' "$PWD/lock" > node_modules/.bin/tool`;

test.for(['echo "#!$PWD/env/python" > env/pip', 'ln -s "$PWD/lock" env/pip', binaryInBin])(
  "set-up that runs `%s` runs in each tree, with the downloads of the base and of no other change",
  async (absolute) => {
    const download = "mkdir -p env ~/.cache; ls ~/.cache; touch ~/.cache/$(cat lock)";
    const { project, tip, change, inside } = await counted(`${download}; ${absolute}`);
    const found = async (tree, sha) => (await cleanTree(project, tree, sha)).output;
    expect(await found("a", tip)).toBe("");
    await inside("a", "touch ~/.cache/from-a-test");
    expect(await found("b", tip)).toBe("one\n");
    expect(await cleanTree(project, "b", tip)).toBeUndefined();
    expect(await found("a", await change({ lock: "poison" }))).toBe("one\n");
    expect(await found("a", await change({ lock: "three" }))).toBe("one\n");
  },
);

test("a teardown that fails is reported, and the tree goes all the same", async () => {
  const { project, tip } = await counted(install, { teardown: "echo no such container && false" });
  const errors = [];
  project.inBackground = async (task, work) =>
    (async () => work())().catch(({ message }) => errors.push([task, message]));
  await cleanTree(project, "a", tip);
  await removeTree(project, "a");
  expect(errors).toEqual([["checks.teardown", "no such container\n\nIt exited with 1."]]);
  expect(existsSync(project.paths.tree("a"))).toBe(false);
});

test("with a teardown, each tree has its own set-up, which is torn down once and with its files in place", async () => {
  const { project, tip, runs, change } = await counted(install, { teardown: "cat lock node_modules/link" });
  for (const tree of ["a", "b", "a"]) await cleanTree(project, tree, tip);
  await cleanTree(project, "a", await change({ lock: "two" }));
  await removeTree(project, "b");
  expect(runs()).toEqual(["setup a", "setup b", "teardown a", "setup a", "teardown b"]);
});

test("the store keeps a few results and the base's, and never one that failed or was cut short", async () => {
  const { project, tip, runs, change, paths } = await counted(`${install}; ! grep -q bad lock`);
  const store = join(paths.state, "setups");
  await cleanTree(project, "a", tip);
  rmSync(join(store, readdirSync(store)[0], "result.json"));
  await cleanTree(project, "b", tip);
  const bad = await change({ lock: "bad" });
  for (const tree of ["a", "a"]) expect((await cleanTree(project, tree, bad)).exitCode).toBe(1);
  expect([runs().length, readdirSync(store).length]).toEqual([4, 1]);
  for (const lock of "2345") await cleanTree(project, "a", await change({ lock }));
  await cleanTree(project, "a", tip);
  expect([runs().length, readdirSync(store).length]).toEqual([8, 4]);
});

test("a coder's tree gets the result for a new base, and keeps the coder's own ignored files", async () => {
  const setup = `${install}; touch node_modules/$(cat lock); mkdir empty`;
  const { project, tip, runs, change, inside, prepare, handIn } = await counted(setup, {
    files: { ".gitignore": "node_modules\n*.local\n" },
  });
  await prepare(untouchedTree(tip));
  await inside("item-1", "touch notes.local; echo spoilt > node_modules/a/index");
  await prepare({ ...(await handIn()), base: await change({ "news.txt": "" }, "main") });
  expect(await inside("item-1", "ls -d empty news.txt")).toBe("empty\nnews.txt\n");
  const base = await change({ lock: "two\n" }, "main");
  await prepare({ ...(await handIn()), base });
  await cleanTree(project, "a", base);
  expect(await inside("item-1", "ls node_modules; cat node_modules/link")).toBe("a\nlink\ntwo\ntwo\n");
  expect(await handIn()).toMatchObject({ change: null, leftOut: ["notes.local"] });
  expect(runs()).toHaveLength(2);
});

test("a file beside what set-up made is committed, and ignored ones are listed and kept, but for build output", async () => {
  const setup = "mkdir -p bin data dist/a; touch bin/lint 'data/seed [1].db' data/edited.json dist/a/b";
  const ignored = ["node_modules", "build/", "lib/", "*.local", "*.log", "*.pyc", "coverage", "shots"];
  const { project, tip, inside, prepare, handIn, item } = await counted(setup, {
    files: { ".gitignore": ignored.join("\n") },
  });
  await prepare(untouchedTree(tip));
  await inside(
    "item-1",
    `mkdir -p node_modules/b build coverage src/__pycache__
     touch node_modules/b/c build/out.js coverage/index.html src/__pycache__/a.pyc debug.log dist/a/new`,
  );
  expect((await handIn()).leftOut).toBeUndefined();
  await inside(
    "item-1",
    `mkdir -p src/build lib only shots; echo 1 > data/edited.json
     touch bin/deploy.sh data/rates.json src/build/plan.sh lib/util.sh only/é.local shots/{1..30}.png`,
  );
  const { change, leftOut } = await handIn();
  expect(change.files).toEqual(["bin/deploy.sh", "data/rates.json"]);
  expect(leftOut).toEqual(["data/edited.json", "lib/util.sh", "only/é.local", "shots/", "src/build/plan.sh"]);
  item.landed = { sha: change.head, at: 0 };
  expect(await cleanItem(project, item)).toBe(`ignored by git, and so in no commit: ${leftOut.join(", ")}`);
  await inside("item-1", "rm -r data/edited.json lib only shots src/build");
  expect(await cleanItem(project, item)).toBeNull();
  expect(existsSync(project.paths.tree("item-1"))).toBe(false);
});

test("a compiled program is left out and listed, unless the coder stages it", async () => {
  const { tip, inside, prepare, handIn } = await counted("true");
  await prepare(untouchedTree(tip));
  await inside(
    "item-1",
    String.raw`for name in 'test/run [1]*' $'two\nlines' staged fixture; do printf '\177ELF\2' > "$name"; done
     printf '\317\372\355\376\14' > mac; echo true > 'test/run 1'; touch empty
     chmod +x test/run* two* staged mac empty; ln -s mac link; git add staged`,
  );
  const { change, leftOut } = await handIn();
  expect(change.files).toEqual(["empty", "fixture", "link", "staged", "test/run 1"]);
  expect(leftOut).toEqual(["mac", "test/run [1]*", "two\nlines"]);
  await inside("item-1", "git add --force mac");
  expect((await handIn()).change.files).toContain("mac");

  // These have the names of build output, but the project does not ignore them.
  await inside("item-1", "rm test/run* two*; mkdir bin; cp mac bin/tool; cp mac libtax.so");
  expect((await handIn()).leftOut).toEqual(["bin/tool", "libtax.so"]);
});

test.for([
  { setup: install, setups: 1 },
  { setup: `${install}; echo $PWD/ > node_modules/path`, setups: 2 },
])("a landed item's tree goes to the next, with nothing left of its coder: $setups", async ({ setup, setups }) => {
  const { project, tip, runs, inside, prepare, handIn, item } = await counted(setup, { files: { kept: "" } });
  const state = `find . ~ -name .git -prune -o ! -type d -print | sed 's/item-.//' | sort
    cat node_modules/link src/*; stat -c '%i %z' kept; git status --short --ignored; git log --all --format=%H`;
  await prepare(untouchedTree(tip));
  const fresh = await inside("item-1", state);
  await inside("item-1", "echo spoilt | tee -a src/greet.sh node_modules/link src/new.sh ~/.profile");
  item.landed = { sha: (await handIn()).change.head, at: 0 };
  expect(await cleanItem(project, item)).toBeNull();

  Object.assign(item, { id: "2", treeName: "item-2", tree: null, landed: null });
  await prepare(untouchedTree(tip));
  expect(await inside("item-2", state)).toBe(fresh);
  expect(runs()).toHaveLength(setups);
});

test("pnpm runs once, and each tree's copy of its result leads into that tree, also after the tree is passed on", async () => {
  const pnpm = packageFile("node_modules/pnpm");
  const files = {
    "package.json": JSON.stringify({ dependencies: { tool: "file:tool" }, scripts: { where: "tool" } }),
    "tool/package.json": JSON.stringify({ name: "tool", version: "1.0.0", bin: "where.js" }),
    "tool/where.js": "#!/usr/bin/env node\nconsole.log(process.env.NODE_PATH);\n",
  };
  const run = `node ${pnpm}/bin/pnpm.cjs`;
  const sample = await counted(`${run} install --offline --no-lockfile`, { files, readable: [pnpm] });
  const { project, tip, runs, inside, prepare, handIn, item } = sample;
  async function treesNamedIn(tree) {
    const printed = await inside(tree, `${run} --silent where; grep -rhF /trees/ node_modules`);
    return [...new Set(printed.match(/(?<=\/trees\/)[^/]+/g))];
  }

  await cleanTree(project, "a", tip);
  await prepare(untouchedTree(tip));
  expect([await treesNamedIn("a"), await treesNamedIn("item-1")]).toEqual([["a"], ["item-1"]]);
  await inside("item-1", "touch new");
  item.landed = { sha: (await handIn()).change.head, at: 0 };
  await cleanItem(project, item);
  Object.assign(item, { id: "2", treeName: "item-2", tree: null, landed: null });
  await prepare(untouchedTree(tip));
  expect(await inside("item-2", `${run} --silent where`)).toContain("/item-2/work/node_modules/");
  expect(await treesNamedIn("item-2")).toEqual(["item-2"]);
  expect(runs()).toEqual(["setup a"]);
});

test("what set-up does to tracked files is undone and named, and a tree has the remote's branches", async () => {
  const { project, tip, inside } = await counted("chmod +x lock; echo more >> src/greet.sh");
  const { undone, output } = await cleanTree(project, "a", tip);
  expect(undone).toEqual(["lock", "src/greet.sh"]);
  expect(output).toContain("Set-up changes lock, src/greet.sh");
  expect(await inside("a", "git status --short; git rev-parse origin/main")).toBe(`${tip}\n`);
});

test("a set-up of `mkdir data` passes for a change that adds a file in that folder", async () => {
  const { project, change } = await openSample({ profile: { checks: { setup: "mkdir data" } } });
  const sha = await change({ "data/rates.json": "{}" });
  for (const tree of ["a", "b"]) expect((await cleanTree(project, tree, sha)).exitCode).toBe(0);
});

test("trees that 0.1.0 set up are still collected from and checked in", async () => {
  const { project, tip, inside, handIn, item } = await counted(install);
  for (const [tree, record] of [
    ["item-1", { key: "0123456789ab" }],
    ["check-1", { key: "0123456789ab", stamps: { "work/data": "folder" } }],
  ] as const) {
    await checkOut(project, tree, tip);
    writeFiles(treeFolders(project, tree).work, { "data/seed": "", ".git/info/exclude": "/data/\n" });
    writeFileSync(treeFolders(project, tree).record, JSON.stringify(record));
  }
  item.tree = untouchedTree(tip);
  await inside("item-1", "touch data/rates.json src/new.sh");
  expect(await handIn()).toMatchObject({ change: { files: ["src/new.sh"] }, leftOut: ["data/rates.json"] });
  await cleanTree(project, "check-1", tip);
  expect(await inside("check-1", "ls")).toBe("lock\nnode_modules\nsrc\ntest\n");
});

import { createHash } from "node:crypto";
import { existsSync, readFileSync, rmSync, symlinkSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import { execaSync } from "execa";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { exportCommit } from "../../../src/git/export.ts";
import { lfsObject } from "../../../src/git/lfs.ts";
import { treeProofs } from "../../../src/git/prove-trees.ts";
import { checkOut } from "../../../src/git/trees.ts";
import { scratchFolder } from "../../support/project.ts";
import { lacks, maintained } from "../../support/repository.ts";

const oid = (text) => createHash("sha256").update(text).digest("hex");
const pointer = (text) => `version https://git-lfs.github.com/spec/v1\noid sha256:${oid(text)}\nsize ${text.length}\n`;
const tracked = "git lfs install >/dev/null; git lfs track '*.bin' >/dev/null; printf old > old.bin";

/** The batch API of an LFS server, which refuses uploads while `full` is set. */
async function lfsServer(objects) {
  const served = { url: "", objects, full: false };
  async function answer(request, response) {
    const [body, id] = [await buffer(request), request.url.split("/").at(-1)];
    if (request.method === "GET") return response.end(objects[id]);
    if (request.method === "PUT" && !served.full) objects[id] = body.toString();
    if (id !== "batch") return response.writeHead(request.method === "PUT" && !served.full ? 200 : 404).end();
    const { operation, objects: asked } = JSON.parse(body);
    const answers = asked.map((object) =>
      operation === "upload" && objects[object.oid]
        ? object
        : { ...object, actions: { [operation]: { href: `${served.url}/${object.oid}` } } },
    );
    response.setHeader("content-type", "application/vnd.git-lfs+json").end(JSON.stringify({ objects: answers }));
  }
  const server = createServer((request, response) => void answer(request, response));
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  onTestFinished(() => void server.close());
  served.url = `http://127.0.0.1:${server.address().port}`;
  return served;
}

describe.skipIf(lacks("git-lfs"))("Git LFS", () => {
  test("trees hold real bytes, commits hold pointers, and objects are pushed", async () => {
    const { project, tip, code, blob, read, inside, sh, scratch, remote, git } = await maintained(tracked);
    const { head, files, problems, held } = await code(
      `[ "$(cat old.bin)" = old ]; git lfs pull; [ -z "$(git status --porcelain)" ]
       printf own > own.bin; git add .; git commit -qm Own; printf left > 'left over.bin'; touch empty.bin`,
    );
    expect([files, problems, held]).toEqual([["empty.bin", "left over.bin", "own.bin"], [], []]);
    expect([await blob(head, "own.bin"), await blob(head, "left over.bin")]).toEqual([pointer("own"), pointer("left")]);

    await checkOut(project, "check", head);
    expect(await inside("check", "cat old.bin own.bin left*")).toBe("oldownleft");
    await inside("check", "chmod -R u+w .git/lfs; find .git/lfs/objects -type f -exec sh -c 'echo bad > $0' {} ';'");
    expect(readFileSync(lfsObject(project.mirror.folder, oid("own")), "utf8")).toBe("own");
    await exportCommit(project, "build", head);
    expect(read("build", "own.bin")).toBe("own");

    expect(await project.mirror.push(head, tip)).toBe(true);
    expect(sh(`git clone -q -b integration ${remote} copy; cd copy; cat old.bin own.bin left*`, scratch)).toBe(
      "oldownleft",
    );
    expect(git("status", "--porcelain")).toBe("?? pipeline.toml");
  });

  test("a raw blob, a pointer to nothing and a forged object are sent back to the coder", async () => {
    const { project, code, read } = await maintained(tracked);
    const { head, problems } = await code(
      `git update-index --add --cacheinfo 100644,$(printf raw | git hash-object -w --stdin),raw.bin; git commit -qm Raw
       printf raw > raw.bin; git update-index --assume-unchanged raw.bin
       printf %s '${pointer("absent")}' > absent.bin
       printf real > forged.bin; git add forged.bin; printf fake > ${lfsObject(".git", oid("real"))}
       git update-index --assume-unchanged forged.bin`,
    );
    expect(problems).toEqual([
      "absent.bin is a Git LFS pointer whose content is missing",
      "forged.bin is a Git LFS pointer whose content is missing",
      expect.stringContaining("raw.bin belongs in Git LFS"),
    ]);
    await checkOut(project, "coder", head);
    expect([read("coder", "old.bin"), read("coder", "forged.bin")]).toEqual(["old", pointer("real")]);
  });

  test("the server is the base's, whatever a worker's commit says, and no ref moves before the upload", async () => {
    const [server, other] = [await lfsServer({ [oid("old")]: "old" }), await lfsServer({})];
    const { project, tip, code, read, landed } = await maintained(
      `git config core.hooksPath /dev/null; echo '*.bin filter=lfs -text' > .gitattributes; printf %s '${pointer("old")}' > old.bin
       git config -f .lfsconfig lfs.url ${server.url}; git config lfs.transfer.maxretries 1`,
    );
    const { head, held } = await code(`git config -f .lfsconfig lfs.url ${other.url}; printf new > new.bin`);
    expect([read("coder", "old.bin"), held]).toEqual(["old", [".lfsconfig edits Git LFS configuration"]]);
    server.full = true;
    await expect(project.mirror.push(head, tip)).rejects.toThrow("git lfs");
    expect(landed()).toEqual([]);
    server.full = false;
    await project.mirror.push(head, tip);
    expect([server.objects[oid("new")], other.objects]).toEqual(["new", {}]);
  });

  test("objects come from where the maintainer fetches, and go where they push", async () => {
    const { project, tip, code, sh, scratch, remote } = await maintained(
      `${tracked}; git init -q --bare ../fork.git; git remote add fork ../fork.git; git config remote.pushDefault fork`,
    );
    const { head } = await code("printf new > new.bin");
    await project.mirror.push(head, tip);
    expect([remote, join(scratch, "fork.git")].map((folder) => existsSync(lfsObject(folder, oid("new"))))).toEqual([
      false,
      true,
    ]);
    expect(sh("git clone -q -b integration fork.git copy; cat copy/*.bin", scratch)).toBe("newold");
  });

  test("doctor names an object that the server lacks, and a missing git-lfs", async () => {
    const { project, tip, remote } = await maintained(tracked);
    const { "Git LFS": proof } = await treeProofs(project, tip);
    rmSync(join(remote, "lfs"), { recursive: true });
    await expect(proof()).rejects.toThrow("Git LFS cannot download old.bin");
    const programs = scratchFolder();
    symlinkSync(execaSync("which", ["git"]).stdout, join(programs, "git"));
    vi.stubEnv("PATH", programs);
    await expect(proof()).rejects.toThrow("git-lfs is not installed");
  });
});

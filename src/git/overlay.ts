import { randomUUID } from "node:crypto";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { scratchCommit } from "./commits.ts";
import { filesAt } from "./files.ts";
import { line } from "./git.ts";
import type { Mirror } from "./mirror.ts";

/** Makes a commit on `onto` in which `paths` are as in `from` (deleted if it lacks them), and `written` has new texts. */
export async function overlay(
  mirror: Mirror,
  onto: string,
  from: string,
  paths: string[],
  written: Record<string, string> = {},
): Promise<string> {
  const { git } = mirror;
  const env = { GIT_INDEX_FILE: join(mirror.folder, `${randomUUID()}.index`) };
  try {
    const [files] = await Promise.all([filesAt(mirror, from), git(["read-tree", onto], { env })]);
    const rows = [
      ...paths.map((path) => `0 ${"0".repeat(onto.length)}\t${path}`),
      ...paths.flatMap((path) => {
        const file = files.get(path);
        return file ? `${file.mode} ${file.id}\t${path}` : [];
      }),
    ];
    for (const [path, input] of Object.entries(written)) {
      const mode = files.get(path)?.mode === "100755" ? "100755" : "100644";
      rows.push(`${mode} ${await line(git(["hash-object", "-w", "--stdin"], { input }))}\t${path}`);
    }
    await git(["update-index", "-z", "--index-info"], { env, input: rows.map((row) => `${row}\0`).join("") });
    return await scratchCommit(mirror, await line(git(["write-tree"], { env })), [onto], "For the checks alone\n");
  } finally {
    rmSync(env.GIT_INDEX_FILE, { force: true });
  }
}

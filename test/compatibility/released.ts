// The released program, built from this repository's history.
import { existsSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { execa, execaSync } from "execa";
import { packageFile } from "../../src/paths.ts";

/** The commit of 0.1.0. */
const commit = "ee3d55a6e37637f900310c7bb2f40a3c5b28c398";

/** A tarball or a shallow clone lacks the commit. */
export const hasReleasedCommit = !execaSync("git", ["cat-file", "-e", commit], { cwd: packageFile(), reject: false })
  .failed;

/** Builds 0.1.0 once, and gives the path of its command. It lies inside node_modules, so it finds our packages. */
export async function buildReleased(): Promise<string> {
  if (!hasReleasedCommit) throw new Error(`This clone lacks ${commit}. Run \`git fetch --unshallow\`.`);
  const folder = packageFile("node_modules/.cache", `pipeline-${commit}`);
  // Its build writes this file last.
  if (!existsSync(join(folder, "dist/page.js"))) {
    mkdirSync(folder, { recursive: true });
    await execa("git", ["archive", commit], { cwd: packageFile(), encoding: "buffer" }).pipe("tar", [
      "-x",
      "-C",
      folder,
    ]);
    await execa(process.execPath, ["bin/build.js"], { cwd: folder });
  }
  return join(folder, "bin/pipeline.js");
}

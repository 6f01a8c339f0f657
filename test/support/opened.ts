import { onTestFinished, vi } from "vitest";
import { openProject } from "../../src/open-project.ts";
import { loadProfile } from "../../src/profile/load.ts";
import { makeProject } from "./project.ts";

/** A sample project, opened in this process with the made-up user's environment. */
export async function openSample(options) {
  const made = await makeProject(options);
  onTestFinished(() => void vi.unstubAllEnvs());
  for (const [name, value] of Object.entries(made.env)) vi.stubEnv(name, value);
  const open = () => openProject(made.paths, loadProfile(made.paths.profile));
  const project = await open();
  const { tip } = await project.mirror.fetch();
  /** Makes a commit on the base that the mirror has. It moves the base only if `branch` is main. */
  async function change(files, branch = "work") {
    made.git("switch", "--quiet", "--force-create", branch, "main");
    made.commit(files);
    made.git("push", "--quiet", "--force", "origin", branch);
    await project.mirror.fetch();
    return made.git("rev-parse", "HEAD");
  }
  return { ...made, project, tip, open, change };
}

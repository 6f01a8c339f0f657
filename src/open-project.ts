import { loadEffects } from "./features/load.ts";
import { openMirror } from "./git/mirror.ts";
import type { Paths } from "./paths.ts";
import type { Profile } from "./profile/schema.ts";
import type { Project } from "./project.ts";

export async function openProject(paths: Paths, profile: Profile): Promise<Project> {
  const [mirror, effects] = await Promise.all([openMirror(paths.mirror, profile), loadEffects()]);
  return { paths, profile, mirror, hooks: effects.flatMap(({ hooks }) => hooks ?? []) };
}

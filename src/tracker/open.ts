import { pathIn } from "../profile/load.ts";
import type { Profile } from "../profile/schema.ts";
import { forgeTracker } from "./forge/tracker.ts";
import { localTracker } from "./local.ts";
import type { Tracker } from "./tracker.ts";

export const openTracker = (profile: Profile): Tracker =>
  profile.tracker.kind === "local" ? localTracker(pathIn(profile, profile.tracker.dir)) : forgeTracker(profile);

import type { Profile } from "../profile/schema.ts";
import { gitea } from "./gitea/kind.ts";
import { github } from "./github/kind.ts";
import type { Kind } from "./kind.ts";

type Settings = Pick<Profile, "tracker">;

/** With local issues, what must name a forge takes it for GitHub. */
export const kindOf = ({ tracker }: { tracker: { kind: string } }): Kind => (tracker.kind === "gitea" ? gitea : github);

export const forgeName = (profile: { tracker: { kind: string } }): string => kindOf(profile).name;

/** Where the repositories are: github.com for api.github.com, and otherwise the API's address without its own path. */
export const siteOf = ({ tracker }: Settings): URL =>
  new URL(tracker.api_url.replace(/\/\/api\.(?=[^/]+\/?$)/, "//").replace(/(\/api\/v\d)?\/*$/, "/"));

export const fileLink = (profile: Settings, branch: string, path: string): string =>
  kindOf(profile).fileLink(`${siteOf(profile).href}${profile.tracker.repo}`, branch, path);

import type { Edit } from "./checks/guards/edits.ts";
import type { Hold, Tree } from "./core/evidence.ts";
import type { Item } from "./core/item.ts";
import type { State } from "./core/state.ts";
import type { Mirror } from "./git/mirror.ts";
import type { Paths } from "./paths.ts";
import type { Profile } from "./profile/schema.ts";

/** What any work on a project's code needs. */
export type Project = {
  paths: Paths;
  profile: Profile;
  mirror: Mirror;
  hooks: ProjectHooks[];
  /** Runs work whose failure stops nothing, and tells a person of that. */
  inBackground?(task: string, work: () => unknown): Promise<unknown>;
  /** More paths for the jail to hide. */
  hidden?: string[];
  /** Its profile is not the file's as written, so it is never read again. */
  isFixed?: true;
};

/** How a feature takes part in making trees and judging changes. */
export type ProjectHooks = {
  outsideFiles?: OutsideFiles;
  /** What a file is, if only a person may approve a change to it. */
  protects?(profile: Profile, path: string): string | undefined;
  /** What else in a change needs a person. */
  holds?(profile: Profile, edits: Edit[]): Hold[];
  /** What a coder has to mend before its change is checked. */
  problems?(project: Project, base: string, head: string): Promise<string[]>;
  /** More rules for the brief of work on these paths. */
  rulesFor?(profile: Profile, paths: string[]): string;
  /** What a worker on an item needs to read, and the commit in its tree lacks. */
  extraFiles?(project: Project, state: State, item: Item, sha: string): Promise<ExtraFile[]>;
};

/** A file that is put in a worker's tree and never committed. The `note` goes into its brief. */
export type ExtraFile = { path: string; content: string; note: string };

/** Files from outside the repository that an item's tree holds beside the code, so that its change is one diff. */
export type OutsideFiles = {
  /** Their folder, which is committed even if the project ignores it. */
  folder(profile: Profile): string | undefined;
  /** The tree of an item that starts from a commit of the repository. `before` is the tree that it has now. */
  startFrom(project: Project, tip: string, before: Tree | null): Promise<Tree>;
  /** The commit that a clone's work grew from, given the one that git finds. */
  baseOf(mirror: Mirror, work: string, found: string): Promise<string>;
  /** The tree with its `code` worked out. */
  withCode(mirror: Mirror, tree: Tree): Promise<Tree>;
  /** A commit on the tree's base, without those files. */
  codeOnly(mirror: Mirror, tree: Tree, sha: string): Promise<string>;
  /** Says so if the item's change to them has not been published. */
  unpublished(item: Item): string | undefined;
};

export const outsideFilesOf = ({ hooks }: Project): OutsideFiles | undefined =>
  hooks.find(({ outsideFiles }) => outsideFiles)?.outsideFiles;

export const untouchedTree = (base: string): Tree => ({ base, work: base, change: null });

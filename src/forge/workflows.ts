import { posix } from "node:path";
import { parseDocument } from "yaml";
import * as z from "zod";
import { filesAt, readBlobs } from "../git/files.ts";
import type { Mirror } from "../git/mirror.ts";
import type { Profile } from "../profile/schema.ts";
import { kindOf } from "./kinds.ts";

/** A push to a branch, a pull request into one, or a turn in its merge queue. */
export type Trigger = { push: string } | { pullRequest: string } | { mergeQueue: string };

const list = z.union([z.array(z.coerce.string()), z.union([z.string(), z.number()]).transform((one) => [`${one}`])]);
const filterSchema = z
  .object({ branches: list, "branches-ignore": list, tags: list, "tags-ignore": list, types: list })
  .partial()
  .catch({});
type Filter = z.output<typeof filterSchema>;

const eventsSchema = z.union([
  list.transform((names) => Object.fromEntries(names.map((name): [string, Filter] => [name, {}]))),
  z.record(z.string(), filterSchema),
]);

/**
 * The paths of a commit's workflows, and of those that a trigger starts. Filters on paths and `if` are taken to pass.
 * Only the folder that the forge reads counts.
 */
export async function workflowsFor(
  mirror: Mirror,
  sha: string,
  trigger: Trigger,
  profile: Profile,
): Promise<{ all: string[]; running: string[] }> {
  const found = [...(await filesAt(mirror, sha))].filter(([path]) =>
    /^\.(github|gitea|forgejo)\/workflows\/[^/]+\.ya?ml$/.test(path),
  );
  const folders = found.map(([path]) => posix.dirname(path));
  const read = kindOf(profile).workflowFolders.find((folder) => folders.includes(folder));
  const files = new Map(found.filter(([path]) => posix.dirname(path) === read));
  const texts = await readBlobs(mirror, [...files.values()]);
  return {
    all: [...files.keys()],
    running: [...files].flatMap(([path, { id }]) => (runsFor(texts.get(id) ?? "", trigger) ? path : [])),
  };
}

/** A file that cannot be parsed never runs. */
export function runsFor(workflow: string, trigger: Trigger): boolean {
  const events = eventsIn(workflow);
  if ("mergeQueue" in trigger) return !!events.merge_group && takesBranch(events.merge_group, trigger.mergeQueue);
  if ("push" in trigger) {
    const { push } = events;
    const onlyTags = (push?.tags ?? push?.["tags-ignore"]) && !(push?.branches ?? push?.["branches-ignore"]);
    return !!push && !onlyTags && takesBranch(push, trigger.push);
  }
  // A pull request is opened before its work is pushed, so a run for its opening alone would see nothing.
  const seesWork = (types = ["synchronize"]): boolean =>
    types.some((type) => /^(synchronized?|ready_for_review)$/.test(type));
  return [events.pull_request, events.pull_request_target].some(
    (filter) => filter && seesWork(filter.types) && takesBranch(filter, trigger.pullRequest),
  );
}

function eventsIn(workflow: string): Record<string, Filter> {
  try {
    const document = parseDocument(workflow);
    return document.errors.length > 0 ? {} : z.object({ on: eventsSchema }).parse(document.toJS()).on;
  } catch {
    return {};
  }
}

const takesBranch = ({ branches = ["**"], "branches-ignore": ignored = [] }: Filter, branch: string): boolean =>
  selects(branches, branch) && !selects(ignored, branch);

/** The last pattern that matches decides, and one that starts with `!` leaves the branch out. */
function selects(patterns: string[], branch: string): boolean {
  const last = patterns.findLast((pattern) => matches(pattern.replace(/^!/, ""), branch));
  return last !== undefined && !last.startsWith("!");
}

const wildcards: Record<string, string> = { "**/": "(?:.*/)?", "**": ".*", "*": "[^/]*" };

/** Unlike a glob's, `?` and `+` repeat the character before them, as in a regular expression. */
function matches(pattern: string, branch: string): boolean {
  const source = pattern.replaceAll(/\\.|\*\*\/?|[*.^$(){}|]/g, (part) =>
    part.startsWith("\\") ? part : (wildcards[part] ?? `\\${part}`),
  );
  try {
    return new RegExp(`^${source}$`).test(branch);
  } catch {
    return false;
  }
}

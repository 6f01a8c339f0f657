import type { Item } from "../core/item.ts";
import { subjectOf } from "../core/items/message.ts";
import { withoutMentionsOrKeywords } from "../forge/text.ts";
import type { Project } from "../project.ts";

const trailer = /^[\w-]+: \S/;

/** An item's commit message: its subject, its summary, and the profile's trailers. */
export function commitMessage(project: Project, item: Item): string {
  const { tracker, commit } = project.profile;
  const { id, done } = item;
  const words = [subjectOf(item), done?.summary.trim()].filter(Boolean).join("\n\n").replaceAll("\0", "");
  const values: Record<string, string | undefined> = { issue: id, worker: done?.worker, model: done?.model };
  const placeholder = /\{(issue|worker|model)\}/g;
  const trailers = commit.trailers
    .filter((text) => [...text.matchAll(placeholder)].every(([, name = ""]) => values[name]))
    .map((text) => text.replaceAll(placeholder, (_, name: string) => values[name] as string));
  // A forge acts on mentions and closing keywords in commits too.
  return withTrailers(
    project,
    tracker.kind === "local" || done?.byPerson ? words : withoutMentionsOrKeywords(words),
    trailers,
  );
}

/** Ends a message with some trailers and the sign-off. They join any that it has, since git reads only the last block. */
export function withTrailers({ profile, mirror }: Project, words: string, trailers: string[] = []): string {
  const { GIT_COMMITTER_NAME: name, GIT_COMMITTER_EMAIL: email } = mirror.identity;
  const wanted = profile.commit.sign_off ? [...trailers, `Signed-off-by: ${name} <${email}>`] : trailers;
  const last = words.split("\n\n").slice(1).at(-1)?.split("\n");
  const own = last?.every((row) => trailer.test(row)) ? last : [];
  const added = wanted.filter((row) => !own.includes(row)).join("\n");
  return `${[words, added].filter(Boolean).join(own.length > 0 ? "\n" : "\n\n")}\n`;
}

import { appendFileSync, existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { stringify } from "yaml";
import type { Issue } from "../core/issue.ts";
import { plainId } from "../core/issues/references.ts";
import { hasIssue } from "../core/item.ts";
import type { State } from "../core/state.ts";
import { messageOf, Outage, Refusal } from "../errors.ts";
import { readText, replaceText } from "../files.ts";
import { withoutMarkers } from "../forge/text.ts";
import { limits } from "../limits.ts";
import { closedFilesIn, stampOf } from "./closed-files.ts";
import { type LocalIssue, noteEnd, noteMarker, parseIssue, reopened } from "./markdown.ts";
import type { Draft, Listing, Tracker } from "./tracker.ts";
import { type FolderWatch, watchFolder } from "./watch-folder.ts";

/** What editors, merge tools and file managers leave behind, and what people keep beside their issues. */
const skipped =
  /^([.~]|#.*#$|readme(\.|$)|\d*[-_]?template\.md$)|(~|\.(sw[a-p]|bak|orig|rej|te?mp|crswap)|\.tmp\.[\w.]+|___jb_\w+)$|^(4913|sed\w{6}|thumbs\.db|desktop\.ini|screenshots|templates?|archived?|closed|done)$/i;

/** How long a file may be missing, as during a change of branch, before its issue counts as withdrawn. */
const briefAbsence = 10_000;

/** Issues as Markdown files in a folder, named `<id>.md` or `<id>-<slug>.md`. */
export function localTracker(folder: string): Tracker {
  const parsed = new Map<string, { stamp: string; read: LocalIssue }>();
  const closed = closedFilesIn(folder);

  /** While the folder is watched: until when each issue that has been listed may be missing. */
  let watching: { changed(): unknown; awaited: Map<string, number>; timer?: NodeJS.Timeout } | undefined;
  let watch: FolderWatch | undefined;
  const folderIsGone = `The issues' folder, ${folder}, is missing. Restore it, or make an empty one to withdraw its issues.`;
  const allNames = (): string[] =>
    (existsSync(folder) ? readdirSync(folder) : []).filter((name) => !skipped.test(name));
  const filesById = (): Map<string, string[]> => Map.groupBy(allNames().filter(isMarkdown), idOf);

  function read(id: string, names: string[]): LocalIssue {
    if (!/^\d+$/.test(id)) throw new Refusal("its name should start with a number, as in 12.md or 12-export.md");
    if (names.length > 1) throw new Refusal(`they share the number ${id}; rename one`);
    const file = join(folder, names[0] as string);
    const stamp = stampOf(file);
    const known = parsed.get(file);
    if (known?.stamp === stamp) return known.read;
    const fresh = parseIssue(id, readText(file, limits.issue));
    parsed.set(file, { stamp, read: fresh });
    return fresh;
  }

  /** The open issues whose files are missing, but may be back soon. */
  function awaitedIssues(present: Map<string, unknown>, known?: State): Issue[] {
    // Only a supervisor acts on a withdrawal, and it reads the folder again first.
    if (!watching) return [];
    const { awaited, changed } = watching;
    for (const id of present.keys()) awaited.set(id, Infinity);
    const missing = openIssues(known).filter(({ id }) => !present.has(id));
    if (!existsSync(folder)) {
      // A folder comes back before its files do.
      for (const { id } of missing) awaited.set(id, Infinity);
      return missing;
    }
    for (const { id } of missing) if (awaited.get(id) === Infinity) awaited.set(id, Date.now() + briefAbsence);
    const late = missing.filter(({ id }) => (awaited.get(id) ?? 0) > Date.now());
    clearTimeout(watching.timer);
    if (late.length > 0) watching.timer = setTimeout(changed, 1000);
    return late;
  }

  return {
    async list(known) {
      const { issues, problems, outside }: Required<Omit<Listing, "activity">> = {
        issues: [],
        problems: {},
        outside: [],
      };
      const failure = watch?.failure();
      if (failure) problems["./"] = `The issues' folder cannot be watched (${failure}), so it is read twice a second.`;
      const others = allNames().filter((other) => !isMarkdown(other));
      const files = filesById();
      for (const issue of awaitedIssues(files, known)) {
        issues.push(issue);
        outside.push(issue.id);
        if (!existsSync(folder)) problems["./"] = folderIsGone;
      }
      for (const [id, names] of files) {
        try {
          const file = join(folder, names[0] as string);
          const hasNoItem = known && !known.items[id] && names.length === 1;
          if (hasNoItem && closed.has(file)) continue;
          const { issue, waiting, problem } = read(id, names);
          if (hasNoItem && !issue.open && !waiting && !problem && !others.some((name) => attaches(issue, name))) {
            closed.add(file, parsed.get(file)?.stamp as string);
            parsed.delete(file);
          }
          issues.push(issue);
          if (waiting) outside.push(id);
          if (problem) problems[id] = `The issue ${names[0]} is not worked on: ${problem}`;
        } catch (error) {
          problems[id] = `Cannot read the issue ${names.join(" and ")}: ${messageOf(error)}`;
          outside.push(id, ...meantId(id, files));
        }
      }
      closed.save();
      for (const name of others) {
        if (issues.some((issue) => attaches(issue, name))) continue;
        outside.push(...meantId(name, files));
        problems[`./${name}`] =
          `${name} in the issues' folder is not read. An issue is a file named as in 12.md or 12-export.md.`;
      }
      return { issues: issues.sort((a, b) => Number(a.id) - Number(b.id)), problems, outside };
    },

    async add(draft, taken) {
      mkdirSync(folder, { recursive: true });
      const id = String([...filesById().keys(), ...taken].reduce((most, id) => Math.max(most, Number(id) || 0), 0) + 1);
      const slug = draft.title
        .toLowerCase()
        .match(/[a-z0-9]+/g)
        ?.join("-")
        .slice(0, 40)
        .replace(/-$/, "");
      const name = slug ? `${id}-${slug}.md` : `${id}.md`;
      writeFileSync(join(folder, name), format(draft), { flag: "wx" });
      return read(id, [name]).issue;
    },

    async note(id, { key, text, close, reopen }) {
      const [name] = filesById().get(id) ?? [];
      // Without its note, a file that comes back would be worked on again.
      if (!existsSync(folder)) throw new Outage(folderIsGone);
      if (!name && (watching?.awaited.get(id) ?? 0) > Date.now()) throw new Outage(`the file of #${id} is missing`);
      if (!name) return;
      const file = join(folder, name);
      const marker = noteMarker(key, close);
      if (readText(file).includes(marker)) return;
      if (reopen) replaceText(file, reopened(readFileSync(file, "utf8")));
      appendFileSync(file, `\n\n${marker}\n---\n\n${withoutMarkers(text)}\n\n${noteEnd}\n`);
    },

    async watch(changed, known) {
      // An empty folder in place of a missing one would withdraw its issues.
      if (openIssues(known).length === 0) mkdirSync(folder, { recursive: true });
      watching = { changed, awaited: new Map() };
      watch = await watchFolder(folder, changed, closed.has);
      const { stop } = watch;
      return () => {
        clearTimeout(watching?.timer);
        watching = undefined;
        return stop();
      };
    },
  };
}

/** A file that an issue names is its attachment. */
const attaches = ({ body }: Issue, name: string): boolean =>
  [name, encodeURI(name)].some((form) => {
    const parts = body.split(form);
    return parts.some((after, at) => at > 0 && !/^\w/.test(after) && !/[\w#:]/.test(parts[at - 1]?.at(-1) ?? ""));
  });

/** The issue that a misnamed file, such as `40.txt`, is meant to be. Those that depend on it have to wait. */
function meantId(name: string, files: Map<string, unknown>): string[] {
  const id = /^(?:#|issue[-_ ]?)?(\d+)(?=[-_ .]|$)/i.exec(name)?.[1];
  return id && !files.has(plainId(id)) ? [plainId(id)] : [];
}

const openIssues = (state?: State): Issue[] =>
  Object.values(state?.items ?? {}).flatMap((item) => (hasIssue(item) && item.issue.open ? item.issue : []));

const isMarkdown = (name: string): boolean => /\.md$/i.test(name);

const idOf = (name: string): string => plainId(name.match(/^\d+(?=[-_ .])/)?.[0] ?? name);

function format({ title, body, labels = [], milestone }: Draft): string {
  const head = stringify({ title, ...(labels.length > 0 && { labels }), milestone }, { lineWidth: 0 });
  return `---\n${head}---\n\n${withoutMarkers(body).trim()}\n`;
}

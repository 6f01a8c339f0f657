import { once } from "node:events";
import { appendFileSync, existsSync, mkdirSync, readdirSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { stringify } from "yaml";
import type { Issue } from "../core/issue.ts";
import { messageOf, Refusal } from "../errors.ts";
import { readText } from "../files.ts";
import { limits } from "../limits.ts";
import { withoutMarkers } from "./github/text.ts";
import { noteMarker, parseIssue, plainId } from "./markdown.ts";
import type { Draft, Listing, Tracker } from "./tracker.ts";

/** Issues as Markdown files in a folder, named `<id>.md` or `<id>-<slug>.md`. */
export function localTracker(folder: string): Tracker {
  const parsed = new Map<string, { stamp: string; issue: Issue }>();

  function filesById(): Map<string, string[]> {
    const names = existsSync(folder) ? readdirSync(folder) : [];
    const files = names.filter((name) => /\.md$/i.test(name) && !/^(\.|readme\.)/i.test(name));
    return Map.groupBy(files, (name) => plainId(name.match(/^\d+(?=[-_ .])/)?.[0] ?? name));
  }

  function read(id: string, names: string[]): Issue {
    if (!/^\d+$/.test(id)) throw new Refusal("its name should start with a number, as in 12.md or 12-export.md");
    if (names.length > 1) throw new Refusal(`they share the number ${id}; rename one`);
    const file = join(folder, names[0] as string);
    const { ctimeMs, size } = statSync(file);
    const stamp = `${ctimeMs} ${size}`;
    const known = parsed.get(file);
    if (known?.stamp === stamp) return known.issue;
    const issue = parseIssue(id, readText(file, limits.issue));
    parsed.set(file, { stamp, issue });
    return issue;
  }

  return {
    async list() {
      const listing: Listing = { issues: [], problems: {} };
      for (const [id, names] of filesById()) {
        try {
          listing.issues.push(read(id, names));
        } catch (error) {
          listing.problems[id] = `Cannot read the issue ${names.join(" and ")}: ${messageOf(error)}`;
        }
      }
      listing.issues.sort((a, b) => Number(a.id) - Number(b.id));
      return listing;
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
      return read(id, [name]);
    },

    async note(id, { key, text, close }) {
      const [name] = filesById().get(id) ?? [];
      if (!name) return;
      const file = join(folder, name);
      const marker = noteMarker(key, close);
      if (!readText(file).includes(marker)) appendFileSync(file, `\n\n${marker}\n---\n\n${withoutMarkers(text)}\n`);
    },

    async watch(changed) {
      mkdirSync(folder, { recursive: true });
      const { watch } = await import("chokidar");
      // An editor may write a file in pieces, and half an issue must not start.
      const awaitWriteFinish = { stabilityThreshold: 100, pollInterval: 25 };
      const watcher = watch(folder, { depth: 0, ignoreInitial: true, awaitWriteFinish }).on("all", changed);
      await once(watcher, "ready");
      return () => watcher.close();
    },
  };
}

function format({ title, body, labels = [], milestone }: Draft): string {
  const head = stringify({ title, ...(labels.length > 0 && { labels }), milestone }, { lineWidth: 0 });
  return `---\n${head}---\n\n${withoutMarkers(body).trim()}\n`;
}

import { posix } from "node:path";
import { type File, type Files, filesAt, linkMode, readBlobs } from "../git/files.ts";
import { capped } from "../limits.ts";
import type { Project } from "../project.ts";
import { fenced, paragraphs, prompt } from "./prompts.ts";

const most = { file: 20_000, section: 60_000, imports: 5, links: 8, named: 30 };

/** The files that agents look for in every folder. The groups are the folder and the name. */
const agentFile = /^(.*?\/)??(?:\.claude\/(?=claude))?((?:agents|claude)\.md)$/i;
const installed = /(^|\/)(node_modules|vendor)\//;

type Reading = { mirror: Project["mirror"]; files: Files; seen: Set<string> };
type Read = { path: string; text: string };

/**
 * The project's written rules, as a commit has them. The `general` ones are the same for every item. The `local` ones
 * are those of the folders that hold some `paths`, and the names of the rest.
 */
export async function rulesAt(
  { mirror, profile }: Pick<Project, "mirror" | "profile">,
  base: string,
  paths: string[],
): Promise<{ general: string; local: string }> {
  const files = await filesAt(mirror, base);
  const practices = profile.project.practices.map((path) => posix.normalize(path));
  const names = practices.map((path) => path.toLowerCase());
  const found = [...files.keys()]
    .flatMap((path) => {
      const [, folder = "", name] = agentFile.exec(path) ?? [];
      return name && names.includes(name.toLowerCase()) && !installed.test(path) ? { path, folder } : [];
    })
    .toSorted((a, b) => a.folder.length - b.folder.length);
  const over = (inside: string[]): string[] =>
    found.filter(({ folder }) => inside.some((path) => `${path}/`.startsWith(folder))).map(({ path }) => path);

  const reading = { mirror, files, seen: new Set<string>() };
  const general = await readAll(reading, [...practices, ...over([profile.workdir])], 0);
  const inPlay = over([profile.workdir, ...paths]);
  const local = await readAll(reading, inPlay, 0);
  const others = found.map(({ path }) => path).filter((path) => !inPlay.includes(path));
  return {
    general: shown(general),
    local: paragraphs(
      local.length > 0 && paragraphs(prompt("notes/folders"), shown(local)),
      others.length > 0 && paragraphs(prompt("notes/other-folders"), fenced(firstOf(others).join("\n"))),
    ),
  };
}

const firstOf = (paths: string[]): string[] =>
  paths.length > most.named ? [...paths.slice(0, most.named), `and ${paths.length - most.named} more`] : paths;

function shown(rules: Read[]): string {
  let room = most.section;
  return paragraphs(
    ...rules.map(({ path, text }) => {
      const kept = capped(text, most.file);
      room -= kept.length;
      return `## ${path}\n\n${room < 0 ? "There is no room for it here. Read it." : fenced(kept, "markdown")}`;
    }),
  );
}

/** Each file, followed by those that it imports. A text is read once, however many links and copies its folder has. */
async function readAll(reading: Reading, paths: string[], depth: number): Promise<Read[]> {
  const all: Read[] = [];
  for (const name of paths) {
    const { path, file } = (await follow(reading, name)) ?? {};
    const key = `${posix.dirname(path ?? "")} ${file?.id}`;
    if (!path || !file || reading.seen.has(key)) continue;
    reading.seen.add(key);
    const text = (await textOf(reading, file)).replace(/^\uFEFF/, "").replaceAll(/\r\n?/g, "\n");
    if (text.includes("\0")) continue;
    const imports = depth < most.imports ? importsIn(text).map((target) => posix.join(path, "..", target)) : [];
    if (text.replaceAll(/^ *@\S+ *$/gm, "").trim()) all.push({ path, text });
    all.push(...(await readAll(reading, imports, depth + 1)));
  }
  return all;
}

/** The paths written as `@path`, outside code. Those that start at `/` or `~` are not the project's. */
function importsIn(text: string): string[] {
  const prose = text.replaceAll(/^ *(`{3,}|~{3,})[^]*?(^ *\1|$(?![^]))|`[^`\n]*`/gm, "");
  const written = prose.match(/(?<=(^|[\s(])@)(?![/~])(\\ |\S){1,300}/g) ?? [];
  return written.map((path) => path.replace(/#.*|[.,;:!?)]+$/, "").replaceAll(String.raw`\ `, " "));
}

/** The file that a path comes to through the commit's links. One that leads out of the commit comes to none. */
async function follow(reading: Reading, start: string): Promise<{ path: string; file: File } | undefined> {
  let path = start;
  for (let links = 0; links < most.links; links += 1) {
    const parts = path.split("/");
    const reached = parts.map((_, index) => parts.slice(0, index + 1).join("/")).find((one) => reading.files.has(one));
    const file = reached && reading.files.get(reached);
    if (!file) return undefined;
    if (file.mode !== linkMode) return reached === path ? { path, file } : undefined;
    const target = await textOf(reading, file);
    if (posix.isAbsolute(target)) return undefined;
    path = posix.join(reached, "..", target, path.slice(reached.length));
  }
}

const textOf = async ({ mirror }: Reading, file: File): Promise<string> =>
  (await readBlobs(mirror, [file])).get(file.id) ?? "";

import { basename, posix } from "node:path";
import picomatch from "picomatch";
import type { Issue } from "../core/issue.ts";
import { declaredBy } from "../core/issues/issue-lines.ts";
import { filesAt } from "../git/files.ts";
import type { Git } from "../git/git.ts";
import { type Code, generated, grep, isWorthNaming, type Likely, prose, search, wordsLike } from "./search.ts";

const most = { files: 8, terms: 12, specLines: 4, globs: 100, wildcards: 5, globLength: 300 };

export async function codeAt(git: Git, base: string): Promise<Code> {
  return { git, base, paths: [...(await filesAt({ git }, base)).keys()] };
}

/** The files that an issue is likely to concern, best first: those that it cites, and those that a search is sure of. */
export async function locate(code: Code, issue: Issue, named: string[] = []): Promise<Likely[]> {
  const body = ownWords(issue.body);
  const text = `${issue.title}\n${body}`;
  const specs = await specLines(code, text);
  const cited = [body, ...specs.map(({ line }) => line)].join("\n");
  const isListed = picomatch(simpleGlobs(declaredBy(issue).files), { dot: true, noextglob: true });
  const found = [
    ...pathsIn(code, text)
      .filter(isWorthNaming)
      .map((path) => ({ path, why: "the issue names it" })),
    ...named.flatMap((name) => pathsIn(code, name)).map((path) => ({ path, why: "a scout named it" })),
    ...specs.flatMap(({ path, line }) => [
      { path, why: `it says: ${line}` },
      ...pathsIn(code, line).map((other) => ({ path: other, why: "the spec names it" })),
    ]),
    ...(await search(code, issue.title, cited)),
    ...code.paths.filter((path) => isListed(path)).map((path) => ({ path, why: "the issue lists it" })),
  ];
  return [...Map.groupBy(found, ({ path }) => path)]
    .slice(0, most.files)
    .map(([path, reasons]) => ({ path, why: [...new Set(reasons.map(({ why }) => why))].join("; ") }));
}

/** What an issue writes as a path, from the repository's root or the project's. It may be a folder, or yet to be made. */
export const pathsNamedBy = ({ title, body }: Issue, workdir: string): string[] =>
  pathWords(`${title}\n${ownWords(body)}`)
    .filter((word) => /[./]/.test(word))
    .slice(0, most.globs)
    .flatMap((path) => [path, posix.join(workdir, path)]);

const pathWords = (text: string): string[] =>
  wordsLike(text, /[\p{L}\p{N}_@./-]+/gu).map((word) => word.replace(/^\.?\//, "").replace(/(?<!\.)\.+$/, ""));

/** A glob becomes a regular expression, whose time can grow as a power of the number of its wildcards. */
const simpleGlobs = (globs: string[]): string[] =>
  globs
    .filter(
      (glob) =>
        /^[^!]/.test(glob) && glob.length <= most.globLength && glob.split(/\*+|[{+]/).length <= most.wildcards + 1,
    )
    .slice(0, most.globs)
    .map((glob) => glob.replace(/^\//, "").replace(/\/$/, "/**").replaceAll(/[()]/g, String.raw`\$&`))
    .filter(Boolean);

/** Addresses and sign-offs name no code, but a link to a file on a forge ends in its path. */
const ownWords = (body: string): string =>
  body.replaceAll(/https?:\/\/(\S{1,300}?\/blob\/[^\s/]+\/|\S*)/g, " ").replaceAll(/^[\w-]+-by: .*/gim, "");

/** The files that a text names. The end of a path is enough, if it matches only one file. */
function pathsIn({ paths }: Code, text: string): string[] {
  const byName = Map.groupBy(paths, (path) => basename(path));
  return pathWords(text).flatMap((cited) => {
    const same = byName.get(basename(cited)) ?? [];
    if (same.includes(cited)) return [cited];
    const ends = same.filter((path) => path.endsWith(`/${cited}`));
    return ends.length === 1 && /[./]/.test(cited) ? ends : [];
  });
}

/** The lines of documents that are cited by an id, as in `CART-12`, or by place, as in `spec.md:40`. */
async function specLines(code: Code, text: string): Promise<{ path: string; line: string }[]> {
  const ids = wordsLike(text, /\b[A-Z][A-Z\d]{0,12}-\d+(\.\d+)*\b/g).slice(0, most.terms);
  const rows = ids.length > 0 ? await grep(code, ["-w", ...ids.flatMap((id) => ["-e", id])]) : "";
  const lines = rows.split("\n").map((row) => row.slice(code.base.length + 1).split("\0"));
  for (const place of wordsLike(text, /(?<![\w./-])[\w./-]+(:|#L)\d+/g).slice(0, most.terms)) {
    const [name = "", number] = place.split(/:|#L/);
    const [path] = pathsIn(code, name);
    if (!path || !prose.test(path)) continue;
    lines.unshift([path, (await code.git.show([`${code.base}:${path}`])).split("\n")[Number(number) - 1] ?? ""]);
  }
  return lines
    .flatMap(([path = "", line]) =>
      line && prose.test(path) && !generated.test(path) ? [{ path, line: line.trim().slice(0, 300) }] : [],
    )
    .slice(0, most.specLines);
}

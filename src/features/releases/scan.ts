import { createReadStream } from "node:fs";
import { readdir, readlink } from "node:fs/promises";
import { homedir } from "node:os";
import { join } from "node:path";
import { createGunzip } from "node:zlib";
import { matcher } from "../../checks/matcher.ts";
import { secretFiles, secretPatterns } from "../../checks/secrets.ts";
import { messageOf } from "../../errors.ts";
import { realPath } from "../../paths.ts";
import { redact, secretsOf } from "../../profile/keys.ts";
import type { Project } from "../../project.ts";

type Sought = [what: string, pattern: RegExp];

const mostFindings = 50;
/** More than any secret or path is long, so that none is missed between two pieces of a file. */
const overlap = 8192;
/** What was installed to build with, and is none of the project's own. */
const installed = ["node_modules", ".venv"];

/** The secrets and private paths in a folder's files. No secret is quoted, since this goes into the journal. */
export async function scanFolder(project: Project, folder: string, signal: AbortSignal): Promise<string[]> {
  const { checks, release } = project.profile;
  const [isPrivate, isUnscanned] = [matcher([...secretFiles, ...release.private]), matcher(checks.unscanned)];
  const own = secretsOf(project.profile).map(
    (key): Sought => ["one of the pipeline's own keys", new RegExp(literal(key))],
  );
  const all: Sought[] = [
    ...own,
    ...secretPatterns.map(([kind, pattern]): Sought => [`what looks like ${kind}`, pattern]),
    ...privateFolders(project).map(
      ([what, path]): Sought => [what, new RegExp(`(?<![\\w.-])${literal(path)}(?![\\w.-])`)],
    ),
  ];
  const findings: string[] = [];
  const pending = [""];
  for (const parent of pending) {
    for (const entry of await readdir(join(folder, parent), { withFileTypes: true })) {
      signal.throwIfAborted();
      if (findings.length >= mostFindings) return findings;
      const path = join(parent, entry.name);
      const file = join(folder, path);
      const shown = masked(project, path);
      if (entry.isDirectory()) {
        if (path !== ".git" && !installed.includes(entry.name)) pending.push(path);
        continue;
      }
      if (isPrivate(path)) findings.push(`${shown} is a private file`);
      const pieces = entry.isFile() ? piecesOf(file) : entry.isSymbolicLink() ? [await readlink(file, "buffer")] : [];
      const found = await search(pieces, isUnscanned(path) ? own : all).then(
        (kinds) => kinds.map((what) => `has ${what}`),
        (error: unknown) => [`cannot be read: ${masked(project, messageOf(error))}`],
      );
      findings.push(...found.map((what) => `${shown} ${what}`));
    }
  }
  return findings;
}

/** A text that is fit for an issue, which anybody may be able to read. */
export function masked(project: Project, text: string): string {
  const keyless = redact(text, secretsOf(project.profile)).replaceAll(
    /-----BEGIN [A-Z ]*PRIVATE KEY-----[^]*?(-----END [A-Z ]*-----|$)/g,
    "[redacted]",
  );
  const plain = secretPatterns.reduce(
    (rest, [, pattern]) => rest.replaceAll(new RegExp(pattern, "g"), "[redacted]"),
    keyless,
  );
  return privateFolders(project).reduce((rest, [, path]) => rest.replaceAll(`${path}/`, "…/"), plain);
}

const privateFolders = ({ paths }: Project): [what: string, path: string][] => [
  ["the path of the state folder", paths.state],
  ...[homedir(), realPath(homedir())]
    .filter((home) => home !== "/")
    .map((home): [string, string] => ["the path of your home folder", home]),
];

/** A pattern for a text's bytes, which is how files are read here. */
const literal = (text: string): string =>
  Buffer.from(text)
    .toString("latin1")
    .replaceAll(/[$()*+.?[\\\]^{|}]/g, String.raw`\$&`);

function piecesOf(file: string): AsyncIterable<Buffer> {
  const bytes = createReadStream(file);
  return /\.t?gz$/i.test(file) ? bytes.compose(createGunzip()) : bytes;
}

async function search(pieces: AsyncIterable<Buffer> | Buffer[], sought: Sought[]): Promise<string[]> {
  const found = new Set<string>();
  let text = "";
  for await (const piece of pieces) {
    text = text.slice(-overlap) + piece.toString("latin1");
    for (const [what, pattern] of sought) if (pattern.test(text)) found.add(what);
  }
  return [...found];
}

import { posix } from "node:path";
import picomatch from "picomatch";
import type { Ecosystem } from "./ecosystem.ts";
import { bun, deno, npm, pnpm, yarn } from "./javascript.ts";
import { gradle, maven } from "./jvm.ts";
import { cmake, dotnet, elixir, go, make, php, ruby, rust } from "./others.ts";
import { pip, poetry, uv } from "./python.ts";

/**
 * In order of precedence. A server's language comes before JavaScript, which is often only its front end, and CMake and
 * Make come last, since they often only serve another ecosystem.
 */
export const ecosystems: Ecosystem[] = [
  [maven, gradle, dotnet, ruby, php, elixir],
  [pnpm, yarn, bun, npm, deno],
  [uv, poetry, pip],
  [go, rust, cmake, make],
].flat();

/** If a command of set-up only installs dependencies, the ecosystems of that language: one often reads another's files. */
export function ecosystemsInstalledBy(command: string): Ecosystem[] {
  const language = ecosystems.find(({ installs }) => {
    const call = installs?.exec(command)?.[0];
    return call && !/[|`]|\$\(|\s&\s/.test(command.slice(call.length));
  })?.language;
  return ecosystems.filter((each) => each.language === language);
}

/** The files of a result of set-up in which the tree's path can be replaced by another. */
export const pathNotes = ecosystems.flatMap(({ notesPathIn }) => notesPathIn ?? []);

/** Patterns for git to ignore what builds leave among these tracked files. A folder that git tracks is source. */
export function buildOutput(files: string[], workdir = "."): string[] {
  const outputs = ecosystems.flatMap(({ output }) => output ?? []);
  // Matching names first spares a large repository from trying every glob on every path.
  const isManifestName = picomatch(
    outputs.map(({ beside }) => posix.basename(beside)),
    { dot: true },
  );
  const names = new Set([...new Set(files.map(nameOf))].filter((name) => isManifestName(name)));
  const manifests = files.filter((file) => names.has(nameOf(file)) && !/[\n\\*?[]/.test(file));
  const patterns = outputs.flatMap(({ beside, ignore }) => {
    const isManifest = picomatch([beside, posix.join(workdir, beside)], { dot: true });
    return manifests
      .filter((file) => isManifest(file))
      .flatMap((file) => ignore.map((each) => (each.startsWith("/") ? posix.join("/", file, "..", each) : each)));
  });
  const innermost = new Set(files.map((file) => file.slice(0, file.lastIndexOf("/") + 1)));
  const folders = new Set(
    [...innermost].flatMap((folder) => [...folder.matchAll(/\//g)].map(({ index }) => folder.slice(0, index + 1))),
  );
  return [...new Set(patterns)].filter((pattern) => !folders.has(pattern.slice(1)));
}

const nameOf = (file: string): string => file.slice(file.lastIndexOf("/") + 1);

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

/** Globs of all that one command of set-up reads, if it only installs dependencies. */
export function installInputs(command: string): string[] | undefined {
  const language = ecosystems.find(({ installs }) => installs?.test(command.trim()))?.language;
  // One tool of a language often reads another's files.
  const related = ecosystems.filter((each) => each.language === language);
  return language ? related.flatMap(({ inputs }) => inputs) : undefined;
}

/** Patterns for git to ignore what builds leave among these tracked files. A folder that git tracks is source. */
export function buildOutput(files: string[], workdir = "."): string[] {
  const patterns = ecosystems.flatMap(({ output }) => {
    if (!output) return [];
    const isManifest = picomatch([output.beside, posix.join(workdir, output.beside)], { dot: true });
    return files
      .filter((file) => isManifest(file) && !/[\n\\*?[]/.test(file))
      .flatMap((file) =>
        output.ignore.map((each) => (each.startsWith("/") ? posix.join("/", file, "..", each) : each)),
      );
  });
  const folders = new Set(
    files.flatMap((file) => [...file.matchAll(/\//g)].map(({ index }) => file.slice(0, index + 1))),
  );
  return [...new Set(patterns)].filter((pattern) => !folders.has(pattern.slice(1)));
}

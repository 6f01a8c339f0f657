import { globSync, readFileSync, statSync } from "node:fs";
import { basename, join } from "node:path";
import { type Commands, type Ecosystem, type Folder, rewrites } from "../ecosystems/ecosystem.ts";
import { makeTarget } from "../ecosystems/others.ts";
import { ecosystems } from "../ecosystems/table.ts";
import { messageOf, Refusal } from "../errors.ts";

export type Detected = Commands & { ecosystem: Ecosystem; folder: Folder };

/** The ecosystems of the project in a folder, with their commands. The first is the one to use. */
export function detect(root: string): Detected[] {
  const folder = folderAt(root);
  const found = ecosystems
    .filter(({ isUsed }) => isUsed(folder))
    .map((ecosystem) => {
      const commands = ecosystem.commands(folder);
      const rewritesFiles = rewrites.test(/^lint:.*(\n\t.*)*/m.exec(folder.read("{GNUm,M,m}akefile"))?.[0] ?? "");
      const lint = commands.lint ?? (rewritesFiles ? undefined : makeTarget(folder, "lint"));
      const typecheck = commands.typecheck ?? makeTarget(folder, "typecheck", "type-check");
      return { ...commands, lint, typecheck, ecosystem, folder };
    });
  // A manifest with no tests is often only tooling beside the real project.
  const doubt = ({ test, guess }: Commands): number => (test ? Number(guess ?? false) : 2);
  return found.sort((a, b) => doubt(a) - doubt(b));
}

function folderAt(root: string): Folder {
  const exclude = (path: string): boolean => ["node_modules", "vendor", "venv"].includes(basename(path));
  const find = (...globs: string[]): string[] => globs.flatMap((glob) => globSync(glob, { cwd: root, exclude }).sort());
  function textOf(path: string): string {
    try {
      // Only ASCII is searched for, so a manifest in another encoding than UTF-8 does no harm.
      return new TextDecoder().decode(readFileSync(join(root, path))).replaceAll(/\r\n?/g, "\n");
    } catch (error) {
      throw new Refusal(`${path} cannot be read: ${messageOf(error)}`);
    }
  }
  return {
    find,
    has: (...globs) => find(...globs).length > 0,
    read: (...globs) =>
      find(...globs)
        .map(textOf)
        .join("\n"),
    isExecutable: (path) => (statSync(join(root, path)).mode & 0o100) !== 0,
    json(path) {
      const text = textOf(path);
      try {
        return JSON.parse(text) ?? {};
      } catch (error) {
        throw new Refusal(`${path} cannot be read: ${messageOf(error)}`);
      }
    },
  };
}

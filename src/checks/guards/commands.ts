import { posix } from "node:path";
import { scriptsIn } from "../../ecosystems/runners.ts";
import { readBlobs } from "../../git/files.ts";
import type { Project } from "../../project.ts";
import { type Edits } from "./edits.ts";

/** What the profile's checks run: files, Python modules, and the globs by which they pick files. */
export type Commands = { scripts: Set<string>; modules: string[]; globs: string[] };

const wrapper = /^(\w+=.*|do|then|else|if|!|env|exec|time|timeout|\d+[smh]?|npx|uv|poetry|bundle|run|-.*)$/;
const interpreter = /^(\.|source|(ba|da|z)?sh|node|tsx|ts-node|bun|deno|python[\d.]*|ruby|perl|go)$/;
const preload = /^(--require|--import|--loader|--config|--test-reporter|--rcfile)$/;
const recipes: Record<string, string[]> = {
  make: ["Makefile", "makefile", "GNUmakefile"],
  rake: ["Rakefile", "rakefile", "Rakefile.rb"],
  just: ["justfile", "Justfile", ".justfile"],
  task: ["Taskfile.yml", "Taskfile.yaml"],
};

/** Splits the profile's commands into words, and follows them into the `scripts` of the base's package.json. */
export async function readCommands({ profile, mirror }: Project, { base }: Edits): Promise<Commands> {
  const { setup, teardown, test, test_only, rungs } = profile.checks;
  const manifest = base.get(posix.join(profile.workdir, "package.json"));
  const [text = ""] = (await readBlobs(mirror, manifest ? [manifest] : [])).values();
  const named = scriptsIn(text);
  const found: Commands = { scripts: new Set(), modules: [], globs: [] };
  // A set's loop also visits what is added to it on the way.
  const pending = new Set([setup, teardown, test, test_only, ...rungs.map(({ run }) => run)]);
  for (const command of pending) {
    let folder = profile.workdir;
    for (const part of command?.split(/[;&|()\n]+/) ?? []) {
      const words = (part.match(/"[^"]*"|'[^']*'|\S+/g) ?? []).map((word) => word.replaceAll(/["']/g, ""));
      const [program = "", ...rest] = words.slice(Math.max(0, words.findIndex(isOperand)));
      const name = posix.basename(program);
      if (name === "cd") folder = posix.join(folder, rest[0] ?? ".");
      if (/^(npm|pnpm|yarn|bun)$/.test(name)) {
        for (const word of rest) for (const hook of ["pre", "", "post"]) pending.add(named[hook + word]);
      }
      const flags = rest.flatMap((word) => word.split("="));
      const files = [program, ...(recipes[name] ?? []), ...flags.filter((_, at) => preload.test(flags[at - 1] ?? ""))];
      if (rest.includes("-m")) found.modules.push(rest[rest.indexOf("-m") + 1] ?? "");
      else if (interpreter.test(name) && !rest.some((word) => /^(--check|--test|-n)$/.test(word))) {
        files.push(rest.find(isOperand) ?? "");
      }
      for (const file of files) found.scripts.add(posix.join(folder, file));
      found.globs.push(...rest.filter((word) => word.includes("*")).map((word) => posix.join(folder, word)));
    }
  }
  // The glob that picks the test files may be inside a script.
  const scripts = [...found.scripts].flatMap((path) => base.get(path) ?? []);
  for (const script of (await readBlobs(mirror, scripts)).values()) {
    found.globs.push(
      ...(script.match(/[\w.-]+\/[\w./*-]*\*[\w./*-]*/g) ?? []).map((glob) => posix.join(profile.workdir, glob)),
    );
  }
  return found;
}

const isOperand = (word: string): boolean => !wrapper.test(word);

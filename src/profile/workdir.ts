import { existsSync } from "node:fs";
import { dirname, join, posix } from "node:path";
import { mistakesIn } from "./parse.ts";
import type { Profile } from "./schema.ts";

type Written = Omit<Profile, "repository" | "workdir">;

/** The files that show where a program is meant to be run. */
const projectFiles: [RegExp, string[]][] = [
  [/^(p?npm|npx|yarn|bun)$/, ["package.json"]],
  [/^(uv|poetry|pytest|tox)$/, ["pyproject.toml", "setup.py"]],
  [/^go$/, ["go.mod", "go.work"]],
  [/^cargo$/, ["Cargo.toml"]],
  [/^make$/, ["Makefile"]],
  [/^mvn$/, ["pom.xml"]],
  [/^bundle$/, ["Gemfile"]],
];

/** Settles the folder that commands run in, and rewrites the profile's globs to start at the repository's root. */
export function placed(file: string, profile: Written): Profile {
  const { root, project, checks, jail, release } = profile;
  const repository = repositoryAround(root) ?? root;
  const written = project.workdir ?? (runsOnlyBeside(profile, repository) ? "." : repository);
  const workdir = posix.relative(repository, posix.resolve(root, written)) || ".";
  if (workdir === ".") return { ...profile, repository, workdir };
  if (/^\.\.(\/|$)/.test(workdir))
    throw mistakesIn(file, [`project.workdir: expected a folder inside ${repository}, but found "${written}"`]);

  const paths = (list: string[]): string[] => list.map((path) => posix.join(workdir, path));
  const literal = workdir.replaceAll(/[\\*?[\]{}()!+@|]/g, String.raw`\$&`);
  const globs = (list: string[]): string[] =>
    list.map((glob) => (glob.startsWith("!") ? `!${posix.join(literal, glob.slice(1))}` : posix.join(literal, glob)));
  return {
    ...profile,
    repository,
    workdir,
    // The rules at the root are for the whole repository.
    project: { ...project, practices: [...new Set([...project.practices, ...paths(project.practices)])] },
    checks: {
      ...checks,
      setup_inputs: globs(checks.setup_inputs),
      test_files: globs(checks.test_files),
      report: globs(checks.report),
      protected: globs(checks.protected),
      forbidden: globs(checks.forbidden),
      unscanned: globs(checks.unscanned),
      rungs: checks.rungs.map((check) => ({ ...check, paths: globs(check.paths) })),
    },
    jail: { ...jail, copy: paths(jail.copy) },
    release: { ...release, private: globs(release.private) },
  };
}

/** A path of the repository, as a command in the working folder names it. */
export const fromWorkdir = ({ workdir }: Pick<Profile, "workdir">, path: string): string =>
  posix.relative(`/${workdir}`, `/${path}`);

function repositoryAround(folder: string): string | undefined {
  if (existsSync(join(folder, ".git"))) return folder;
  return dirname(folder) === folder ? undefined : repositoryAround(dirname(folder));
}

/** Whether the test command names files that are beside the profile, and none at the root, where 0.1.0 ran it. */
function runsOnlyBeside({ root, checks }: Written, repository: string): boolean {
  const words = checks.test.split(/[\s;&|()<>"'=]+/);
  const names = words.flatMap((word) => [
    word.replace(/^\.\//, "").replace(/\/.*/, ""),
    ...projectFiles.flatMap(([program, files]) => (program.test(word) ? files : [])),
  ]);
  const anyIn = (folder: string): boolean => names.some((name) => /\w/.test(name) && existsSync(join(folder, name)));
  return anyIn(root) && !anyIn(repository);
}

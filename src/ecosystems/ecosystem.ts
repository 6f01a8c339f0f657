/** A project's top folder. `find` and `has` take globs, and `read` joins the text of all that match. */
export type Folder = {
  find(...globs: string[]): string[];
  has(...globs: string[]): boolean;
  read(...globs: string[]): string;
  json<Value>(path: string): Partial<Value>;
  isExecutable(path: string): boolean;
};

export type Commands = {
  /** Fetches all that the other commands need, since they have no network. */
  setup?: string;
  test?: string;
  test_only?: string;
  lint?: string;
  typecheck?: string;
  /** No test was seen, so another ecosystem's command is preferred to `test`. */
  guess?: boolean;
};

export type WorkflowStep = { name?: string; uses?: string; with?: Record<string, unknown>; run?: string };

export type Ecosystem = {
  name: string;
  language: string;
  isUsed(folder: Folder): boolean;
  commands(folder: Folder): Commands;
  test_files: string[];
  /** Matches a set-up command whose result depends on `inputs` alone, and not on the project's source. */
  installs?: RegExp;
  /** Globs of its manifests and lock files. */
  inputs: string[];
  /**
   * An install may copy or build some of the project's source. `globs` gives that, from a text that holds the commands
   * of set-up and the files that match `in`.
   */
  alsoReads?: { in: string[]; globs(text: string, checks: { setup?: string; test: string }): string[] };
  /** Globs of the text files in which an install notes the tree's path, and that work elsewhere once it is replaced. */
  notesPathIn?: string[];
  /** What a build leaves in the folder of each file that matches `beside`, as patterns of a .gitignore there. */
  output?: { beside: string; ignore: string[] };
  /** Its public hosts, the names of the user's variables and settings files that can name others, and globs of the project's. */
  registries?: { hosts: string[]; settings: RegExp; files: string[] };
  /** Installs its tools on a runner of GitHub Actions. */
  workflow(folder: Folder): WorkflowStep[];
};

/** Globs for a file or a folder that a manifest names by a relative path, wherever that manifest lies. */
export function globsFor(path: string): string[] {
  const name = path.replace(/\/+$/, "").split("/").at(-1) ?? "";
  return /^\w[\w.@+-]*$/.test(name) ? [`**/${name}`] : ["**"];
}

/** A command that changes files, or never ends, and so cannot be a check. */
export const rewrites =
  /--(fix|write|watch)(?![-\w]*(dry-run|=false))|\bprettier\b.* -w\b|\b(deno fmt|php-cs-fixer fix|pint|phpcbf)\b(?![^&;\n]*--(check|dry-run|test))/;

export const when = (condition: unknown, text: string): string | undefined => (condition ? text : undefined);

export const spaced = (...words: (string | undefined)[]): string => words.filter(Boolean).join(" ");

/** The input of a `setup-*` action that picks the version: a file in which the project pins it, or else `latest`. */
export function version({ find }: Folder, tool: string, pins: string[], latest: string): Record<string, string> {
  const [pin] = find(...pins);
  return pin ? { [`${tool}-version-file`]: pin } : { [`${tool}-version`]: latest };
}

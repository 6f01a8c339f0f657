import { LRUCache } from "lru-cache";
import { ecosystemsInstalledBy } from "../ecosystems/table.ts";
import { type Files, oncePerList, readBlobs } from "../git/files.ts";
import { isWithin } from "../jail/jail.ts";
import type { Profile } from "../profile/schema.ts";
import { outsideFilesOf, type Project } from "../project.ts";
import { matcher } from "./matcher.ts";

// Other changes use a result of set-up for as long as its inputs stay the same. So in doubt, every file is an input.

const everything = ["**"];

/** The files of a commit that set-up's result depends on. */
export async function setupInputs(project: Project, files: Files): Promise<Files> {
  const { checks, workdir } = project.profile;
  const globs = checks.setup_inputs.length > 0 ? checks.setup_inputs : await usualInputs(project, files);
  return inputsAmong(files, globs, workdir, outsideFilesOf(project)?.folder(project.profile));
}

/** The entries of `checks.setup_inputs` that match no file, and so may be mistyped. */
export const unmatchedInputs = ({ checks, workdir }: Profile, files: Files): string[] =>
  checks.setup_inputs.filter((glob) => matching(files, [glob], workdir).size === 0);

async function usualInputs({ mirror, profile: { checks, workdir } }: Project, files: Files): Promise<string[]> {
  const commands = commandsOfSetup(checks.setup ?? "").filter((command) => !readsNothing.test(command));
  const installed = commands.map(ecosystemsInstalledBy);
  if (installed.some((related) => related.length === 0)) return everything;
  const ecosystems = [...new Set(installed.flat())];
  const rules = [...new Set(ecosystems.flatMap(({ alsoReads }) => alsoReads ?? []))];
  const manifests = manifestsAmong(
    files,
    rules.flatMap((rule) => rule.in),
    workdir,
  );
  const texts = await readBlobs(mirror, [...manifests.values()]);
  const more = rules.flatMap((rule) => {
    const isOwn = matcher(rule.in);
    const own = [...manifests].flatMap(([path, { id }]) => (isOwn(path) ? (texts.get(id) ?? "") : []));
    return rule.globs([...commands, ...own].join("\n"), checks);
  });
  return [...ecosystems.flatMap(({ inputs }) => inputs), ...more];
}

/** The commands that set-up joins. Those in brackets count as one. */
export const commandsOfSetup = (setup: string): string[] =>
  setup
    .replaceAll(/\\\r?\n/g, " ")
    .split(/&&|[;\n]/)
    .flatMap((part) => (part.trim().startsWith("(") ? part : part.split("||")))
    .map((part) => part.trim());

const readsNothing = /^(|#.*|true|set [-\w ]+|mkdir [\w./ -]+)$/;

/** By globs, and then by path. Matching is slow, and a commit has nearly the same paths as the last. */
const answers = new LRUCache<string, Map<string, boolean>>({ max: 4, ttl: 600_000, ttlAutopurge: true });

/** A glob may start at the root or in the working folder, and one that matches a folder stands for all that is in it. */
function matching(files: Files, globs: string[], workdir: string): Files {
  const matches = matcher(globs.flatMap((glob) => (/^!|\*$/.test(glob) ? glob : [glob, glob.replace(/\/?$/, "/**")])));
  const isListed = (path: string): boolean =>
    matches(path) || (path.startsWith(`${workdir}/`) && matches(path.slice(workdir.length + 1)));
  const key = JSON.stringify([globs, workdir]);
  const known = answers.get(key) ?? new Map<string, boolean>();
  answers.set(key, known);
  for (const path of files.keys()) if (!known.has(path)) known.set(path, isListed(path));
  return new Map(files.entries().filter(([path]) => known.get(path)));
}

const manifestsAmong = oncePerList(matching);

/** The checks run without the files in the folder from `outside` the repository. */
const inputsAmong = oncePerList(
  (files, globs: string[], workdir: string, outside?: string): Files =>
    new Map([...matching(files, globs, workdir)].filter(([path]) => !(outside && isWithin(path, outside)))),
);

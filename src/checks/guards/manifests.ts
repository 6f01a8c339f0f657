import { posix } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { parse, stringify } from "smol-toml";
import { buildFileChange } from "./build-files.ts";
import type { Edit } from "./edits.ts";

type Table = Record<string, unknown>;
/** A file that holds both dependencies and settings of the test runner. `guarded` gives the latter's dotted keys. */
type Format = {
  parse(text: string): Table;
  print(table: Table): string;
  guarded(before: Table, after: Table, edit: Edit): string[];
};

const runners = ["jest", "vitest", "mocha", "ava", "tap", "jasmine", "c8", "nyc"];
const installHooks = ["preinstall", "install", "postinstall", "prepare"].map((hook) => `scripts.${hook}`);
const keysOf = (...tables: Table[]): string[] => [...new Set(tables.flatMap((table) => Object.keys(table)))];
const toml = (keys: string[]): Format => ({ parse, print: stringify, guarded: () => keys });

/** A format that is split into sections at `boundary`, each named by what `heading` finds at its start. */
const sections = (boundary: RegExp, heading: RegExp, guarded: RegExp): Format => ({
  parse(text) {
    const table: Record<string, string> = Object.create(null);
    for (const section of text.split(boundary)) {
      const name = (section.match(heading)?.[1] ?? "").replaceAll(".", " ");
      table[name] = `${table[name] ?? ""}${section.trimEnd()}\n`;
    }
    return table;
  },
  print: (table) => Object.values(table).join(""),
  guarded: (before, after) => keysOf(before, after).filter((key) => guarded.test(key)),
});

const json = (keys: string[]): Format => ({
  parse: (text) => JSON.parse(text.replace(/^\ufeff/, "") || "{}"),
  print: (table) => `${JSON.stringify(table, null, 2)}\n`,
  guarded: () => keys,
});

const formats: Record<string, Format> = {
  "composer.json": json(["scripts", "autoload-dev.files", "config.bin-dir", "config.vendor-dir"]),
  "deno.json": json(["tasks", "test", "exclude"]),
  "pnpm-workspace.yaml": sections(/^(?=\w)/m, /^(\w+)/, /^(scriptShell|shellEmulator|nodeOptions|pnpmfile)$/),
  "package.json": {
    ...json([]),
    guarded(_, after, { path, before }) {
      // Changing a test runner's version is allowed, but putting another package under its name is not.
      const swapped = ["dependencies", "devDependencies", "optionalDependencies", "overrides", "resolutions"]
        .flatMap((group) => runners.map((runner) => `${group}.${runner}`))
        .filter((key) => /^(?!catalog:).*[:/]/.test(JSON.stringify(valueAt(after, key) ?? "").slice(1)));
      const newPackage = !before && path !== "package.json";
      return [...(newPackage ? installHooks : ["scripts", "config", "wireit", ...runners]), ...swapped];
    },
  },
  "pyproject.toml": toml([
    ...["pytest", "tox", "coverage", "poe", "pdm.scripts", "taskipy"].map((tool) => `tool.${tool}`),
    ...["default", "test", "hatch-test"].map((name) => `tool.hatch.envs.${name}.scripts`),
    "project.entry-points.pytest11",
    "tool.poetry.plugins.pytest11",
  ]),
  "Cargo.toml": toml([
    "test",
    "lib.test",
    "lib.doctest",
    "lib.harness",
    "package.autotests",
    "package.build",
    "profile.test",
    "workspace.default-members",
    "workspace.exclude",
  ]),
  "setup.cfg": sections(/^(?=\[)/m, /^\[(.*)\]/, /pytest|^(aliases|nosetests|coverage:|tox:|testenv)/),
  ".npmrc": sections(
    /^/m,
    /^\s*["']?([^=\s"']+)/,
    /^(script.shell|shell|node.options|ignore.scripts|if.present|workspaces?|prefix|(user|global)config|\$)/i,
  ),
  ".yarnrc.yml": sections(/^(?=\w)/m, /^(\w+)/, /^(yarnPath|plugins|injectEnvironmentFiles)$/),
};

/** If an edit changes a manifest's guarded keys, returns why it is held, and the new text with those keys restored. */
export function manifestChange(edit: Edit): { why: string; text?: string } | undefined {
  const name = posix.basename(edit.path);
  const format = Object.hasOwn(formats, name) ? formats[name] : undefined;
  if (!format) return buildFileChange(edit);
  if (edit.before?.link || edit.after?.link) return { why: "changes a manifest that is a link" };
  const [before, after] = [read(format, edit.before?.text) ?? {}, read(format, edit.after?.text)];
  if (!after) return { why: "leaves a manifest that cannot be read" };
  const changed = format
    .guarded(before, after, edit)
    .filter((key) => !isDeepStrictEqual(valueAt(before, key), valueAt(after, key)));
  if (changed.length === 0) return undefined;
  const why = `changes ${changed.map((key) => `\`${key}\``).join(", ")}, which the checks depend on`;
  if (!edit.after) return { why };
  for (const key of changed) put(after, key.split("."), valueAt(before, key));
  return { why, text: format.print(after) };
}

const isTable = (value: unknown): value is Table =>
  typeof value === "object" && value !== null && !Array.isArray(value);

function read(format: Format, text = ""): Table | undefined {
  try {
    const table = format.parse(text);
    return isTable(table) ? table : undefined;
  } catch {
    // The caller holds a change that leaves a manifest unreadable.
    return undefined;
  }
}

const valueAt = (table: Table, key: string): unknown =>
  key.split(".").reduce<unknown>((value, part) => (isTable(value) ? value[part] : undefined), table);

function put(table: Table, [key = "", ...rest]: string[], value: unknown): void {
  if (rest.length > 0) {
    const inner = isTable(table[key]) ? table[key] : {};
    put(inner, rest, value);
    put(table, [key], Object.keys(inner).length > 0 ? inner : undefined);
  } else if (value === undefined) delete table[key];
  else table[key] = value;
}

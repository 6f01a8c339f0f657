import { existsSync, readdirSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { basename, dirname, join, resolve } from "node:path";
import { parse, TomlError } from "smol-toml";
import * as z from "zod";
import { splitLevel, withLevel } from "../core/workers/named-model.ts";
import { Mistake, messageOf } from "../errors.ts";
import { readText } from "../files.ts";
import { limits } from "../limits.ts";
import { packageFile } from "../paths.ts";
import { flowProblems } from "./flow.ts";
import { mistakesIn, parseWritten } from "./parse.ts";
import { type Profile, profileSchema } from "./schema.ts";
import { isAgentStep, type Step, stepSchema, withDefaults } from "./steps.ts";
import { model } from "./values.ts";
import { placed } from "./workdir.ts";

export function loadProfile(file: string): Profile {
  const written = parseWritten(file, profileSchema, readToml(file));
  const root = dirname(file);
  const listed = overridden(file, written.steps ?? loadPreset(file, written.project.preset), written.step);
  const steps = withDefaults(listed).map((step) => ({
    ...step,
    models: step.models && modelsIn(file, `step.${step.name}.models`, step.models, written.tiers),
  }));
  const roles = Object.fromEntries(
    Object.entries(written.roles).map(([role, list]) => [role, modelsIn(file, `roles.${role}`, list, written.tiers)]),
  );
  // A role that only a longer flow has needs no line of its own.
  for (const { role, kind } of steps.filter(isAgentStep)) {
    const usual = roles[kind === "review" ? "reviewer" : "coder"];
    if (usual) roles[role] ??= usual;
  }
  const profile = placed(file, {
    ...written,
    root,
    steps,
    roles,
    run: { ...written.run, escalate: modelsIn(file, "run.escalate", written.run.escalate, written.tiers) },
    project: {
      ...written.project,
      name: written.project.name ?? basename(root),
      base: written.project.base ?? (written.run.land === "pull-request" ? "HEAD" : "integration"),
    },
  });
  const problems = [
    ...flowProblems(steps).map((problem) => `steps: ${problem}`),
    ...agentProblems(profile),
    ...pullProblems(profile),
    ...ciProblems(profile),
    ...rulingsProblems(profile),
    ...gateProblems(profile),
    ...hostsProblems(profile),
  ];
  if (problems.length > 0) throw mistakesIn(file, [...new Set(problems)]);
  return profile;
}

/** A path in the profile: relative to it, or to the home folder with `~/`. */
export const pathIn = ({ root }: Pick<Profile, "root">, path: string): string =>
  /^~(\/|$)/.test(path) ? join(homedir(), path.slice(1)) : resolve(root, path);

export function promptFile(profile: Profile, { prompt, role, kind }: Step): string {
  if (prompt?.endsWith(".md")) return pathIn(profile, prompt);
  const builtIn = (name: string): string => packageFile("pi-agent/prompts", `${name}.md`);
  if (prompt) return builtIn(prompt);
  return existsSync(builtIn(role)) ? builtIn(role) : builtIn(kind === "review" ? "reviewer" : "coder");
}

function modelsIn(file: string, key: string, entries: string[], tiers: Profile["tiers"]): string[] {
  const models = entries.map((entry, index) => {
    const tier = /^(big|small)$/i.test(entry) && (entry.toLowerCase() as keyof typeof tiers);
    const found = tier ? tiers[tier] : model.safeParse(entry).data;
    if (found) return withLevel(...splitLevel(found));
    const problem = tier
      ? `tiers.${tier} is not set`
      : `expected "<provider>/<model>", "big" or "small", but found "${entry}"`;
    throw mistakesIn(file, [`${key}[${index}]: ${problem}`]);
  });
  return [...new Set(models)];
}

function overridden(file: string, steps: z.output<typeof stepSchema>[], changes: Profile["step"]): typeof steps {
  if (Object.keys(changes).length === 0) return steps;
  const change = stepSchema.partial().optional();
  const schema = z.strictObject({ step: z.strictObject(Object.fromEntries(steps.map(({ name }) => [name, change]))) });
  const parsed = parseWritten(file, schema, { step: changes }).step;
  // Only the keys that were written count: parsing fills in defaults for the rest.
  return steps.map((step) => ({
    ...step,
    ...Object.fromEntries(Object.entries(parsed[step.name] ?? {}).filter(([key]) => key in (changes[step.name] ?? {}))),
  }));
}

function readToml(file: string): unknown {
  try {
    return parse(readText(file, limits.profile));
  } catch (error) {
    if (!(error instanceof TomlError)) throw new Mistake(messageOf(error));
    // Text copied from a web page has them, and they look like any other space.
    const hint = error.codeblock.includes("\u00a0") ? "A no-break space is near; type a plain one. " : "";
    throw new Mistake(`${file}:${error.line}: ${hint}${error.message}`);
  }
}

function loadPreset(profile: string, name: string): z.output<typeof stepSchema>[] {
  const presets = readdirSync(packageFile("projects")).flatMap((file) => file.match(/^(.+)\.toml$/)?.[1] ?? []);
  if (!presets.includes(name)) {
    throw mistakesIn(profile, [`project.preset: expected one of ${presets.join(", ")}, but found "${name}"`]);
  }
  const file = packageFile("projects", `${name}.toml`);
  // Checking that each `result` is a JSON Schema would slow every command, and tests use ours.
  const step = stepSchema.extend({ result: z.record(z.string(), z.unknown()).optional() });
  return parseWritten(file, z.strictObject({ steps: z.array(step) }), readToml(file)).steps;
}

function hostsProblems({ jail, roles }: Profile): string[] {
  const known = [...new Set(["setup", "checks", "coder", "reviewer", ...Object.keys(roles)])];
  return Object.keys(jail.role_hosts ?? {})
    .filter((role) => !known.includes(role))
    .map((role) => `jail.role_hosts.${role}: is not a role; expected one of ${known.join(", ")}`);
}

function pullProblems({ run, tracker }: Profile): string[] {
  if (run.land !== "pull-request") return [];
  if (tracker.kind === "local") return ['run.land: "pull-request" needs tracker.kind = "github" or "gitea"'];
  return tracker.dry_run ? ['run.land: "pull-request" has to write to the forge, which tracker.dry_run forbids'] : [];
}

function ciProblems({ checks, tracker, run, gate }: Profile): string[] {
  if (checks.on !== "ci") return [];
  const problems = [
    tracker.kind === "local" && 'needs tracker.kind = "github" or "gitea"',
    !run.ci && "needs CI, but run.ci is false, so no whole suite would ever run",
    run.land === "candidate" && gate.host && "and gate.host each name a place for the whole suite; remove one",
  ];
  return problems.filter(Boolean).map((problem) => `checks.on: "ci" ${problem}`);
}

function rulingsProblems(profile: Profile): string[] {
  return profile.manager.rulings.flatMap((path) => {
    const found = statSync(pathIn(profile, path), { throwIfNoEntry: false });
    if (!found?.isFile()) return `manager.rulings: there is no file ${path}`;
    return found.size > limits.spec ? `manager.rulings: ${path} is larger than the limit of ${limits.spec} bytes` : [];
  });
}

function agentProblems(profile: Profile): string[] {
  return profile.steps.filter(isAgentStep).flatMap((step) => {
    if (step.role === "manager") return `steps: "${step.name}" cannot be the manager's, which takes no items`;
    if (!profile.roles[step.role])
      return `roles.${step.role}: is missing; expected a list such as ["<provider>/<model>"]`;
    return existsSync(promptFile(profile, step)) ? [] : `steps: "${step.name}" has the unknown prompt "${step.prompt}"`;
  });
}

function gateProblems({ run, gate, schedule }: Profile): string[] {
  if (run.land !== "candidate")
    return gate.parts.length > 0 ? ['gate.parts: would never run, since run.land is not "candidate"'] : [];
  return schedule.some(({ name }) => name === "gate")
    ? ['schedule: the name "gate" is taken by the gate of the candidate']
    : [];
}

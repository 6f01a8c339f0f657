import { existsSync, writeFileSync } from "node:fs";
import { basename, dirname, join, relative, resolve } from "node:path";
import { providerOf } from "../core/lookup.ts";
import { messageOf, Refusal } from "../errors.ts";
import { forgeName } from "../forge/kinds.ts";
import { type ForgeSettings, forgeAt } from "../forge/remote.ts";
import { gitIn, line } from "../git/git.ts";
import { profileName, realPath } from "../paths.ts";
import { hasLogin, usualVariables } from "../profile/keys.ts";
import { loadProfile } from "../profile/load.ts";
import { type Detected, detect } from "./detect.ts";
import { registryHosts } from "./hosts.ts";
import { writeWorkflows } from "./workflows.ts";

/** A good all-round model of each provider, in the order that they are picked. */
const usualModels = [
  "anthropic/claude-sonnet-5-5",
  "openai/gpt-6.2-sol",
  "openai-codex/gpt-6.2-sol",
  "google/gemini-4-argon",
  "openrouter/moonshotai/kimi-k2.7-code",
  "deepseek/deepseek-v4-pro",
  "xai/grok-4.7",
  "github-copilot/gpt-6.1-sol",
  "mistral/mistral-medium-latest",
  "groq/openai/gpt-oss-120b",
];

type Asked = { project?: string; workflows?: boolean };

/** Writes a profile for the repository around the current folder, and with `workflows` its CI's workflows. */
export async function init({ project: named, workflows }: Asked, say: (text: string) => void): Promise<void> {
  const here = named ? dirname(resolve(named)) : process.cwd();
  const root = await gitIn(here)
    .revparse(["--show-toplevel"])
    .catch((error: unknown) => {
      if (!messageOf(error).includes("not a git repository")) throw error;
      throw new Refusal(`${here} is not in a git repository. Run \`git init\` and commit something first.`);
    });
  // A folder with a manifest and tests of its own is one project of a monorepo.
  const isProject = realPath(here) !== root && detect(here).some(({ test, guess }) => test && !guess);
  const file = named ? resolve(named) : join(isProject ? here : root, profileName);
  if (!existsSync(file)) say(await writeProfile(isProject ? realPath(here) : root, root, file));
  else if (!workflows) throw new Refusal(`${file} exists already, and was left as it is.`);
  if (workflows) say(writeWorkflows(root, loadProfile(file)));
}

/** Writes the profile, and returns a summary of what was detected and what to do next. */
async function writeProfile(folder: string, root: string, file: string): Promise<string> {
  const all = detect(folder);
  const [found] = all;
  const others = new Set(all.filter(({ test, guess }) => test && !guess).map(({ ecosystem }) => ecosystem.language));
  others.delete(found?.ecosystem.language ?? "");
  const reachable = usualModels.filter(
    (model) => usualVariables(providerOf(model)).some((name) => process.env[name]) || hasLogin(providerOf(model)),
  );
  const models = reachable.length > 0 ? reachable.slice(0, 2) : usualModels.slice(0, 1);
  const origin = await line(gitIn(root)(["config", "remote.origin.url"], { okay: [1] }));
  const forge = await forgeAt(origin);
  const beside = realPath(dirname(file));
  const workdir = beside === root ? undefined : relative(beside, folder) || ".";
  const hosts = registryHosts(all);
  writeFileSync(file, profileText(basename(folder), found, models, { forge, workdir, hosts }), { flag: "wx" });
  return [
    `Wrote ${relative(process.cwd(), file)}.`,
    ...furtherChecks(found).map(([name, run]) => `  Check "${name}": ${run}`),
    found?.test
      ? `  Tests: ${found.test} (${found.ecosystem.language})`
      : "  Found no test command: set checks.test, since nothing lands without it.",
    reachable.length > 0
      ? `  Models: ${models.join(", ")}`
      : "  Found no key or Pi login: set ANTHROPIC_API_KEY, or change [roles].",
    `  Hosts that set-up and coders can reach: ${hosts.join(", ") || "none"}`,
    ...(forge
      ? [`  Issues: those of ${forge.repo} on ${forgeName({ tracker: forge })} with the label "pipeline"`]
      : []),
    ...(others.size > 0
      ? [`  Also found: ${[...others].join(", ")}. To run those tests too, add [[checks.rungs]].`]
      : []),
    'Next: `pipeline doctor`, then `pipeline add "<title>"` and `pipeline tui`.',
  ].join("\n");
}

const furtherChecks = (found?: Detected): [name: string, run: string][] =>
  (["lint", "typecheck"] as const).flatMap((name) => (found?.[name] ? [[name, found[name]]] : []));

function profileText(
  name: string,
  found: Detected | undefined,
  models: string[],
  { forge, workdir, hosts }: { forge?: ForgeSettings; workdir?: string; hosts: string[] },
): string {
  const toml = (value: string | string[]): string =>
    Array.isArray(value) ? `[${value.map(toml).join(", ")}]` : JSON.stringify(value);
  const tracker = `
[tracker]
${Object.entries(forge ?? {})
  .map(([key, value]) => `${key} = ${toml(value)}`)
  .join("\n")}
# Issues with this label are taken, if they are by you or by one of these users.
label = "pipeline"
allowed_users = []
`;
  const missingTest =
    '# FILL IN checks.test, the one key that is missing: the command that runs your tests.\n# test = "make test"';
  const optional = Object.entries({
    test_only: found?.test && found.test_only,
    test_files: found?.ecosystem.test_files,
  }).flatMap(([key, value]) => (value ? `${key} = ${toml(value)}\n` : []));
  const rungs = furtherChecks(found).map(
    ([check, run]) => `\n[[checks.rungs]]\nname = "${check}"\nrun = ${toml(run)}\n`,
  );
  return `[project]
name = ${toml(name)}
${workdir ? `# Commands run in this folder, and globs start from it.\nworkdir = ${toml(workdir)}\n` : ""}# Work lands on this branch, and you merge it into your default branch.
base = "integration"
${forge ? tracker : ""}
[checks]
# Set-up fetches what the checks need, since they have no network.
${found?.setup ? `setup = ${toml(found.setup)}` : '# setup = "make deps"'}
# Nothing lands unless the tests pass. Name the whole suite: it runs once for all the changes that are ready.
${found?.test ? `test = ${toml(found.test)}` : missingTest}
${optional.join("")}${rungs.join("")}
[jail]
# Set-up and coders reach only these hosts. Without this line they reach any.
hosts = ${toml(hosts)}

[roles]
# Each list is tried in order.
coder = ${toml(models)}
reviewer = ${toml(models)}

[run]
coders = 1
# With false, reviewed work waits in the queue for your yes.
auto_land = false

[budget]
# In dollars: one worker on one item, and all workers in a day.
worker_usd = 5
daily_usd = 25
`;
}

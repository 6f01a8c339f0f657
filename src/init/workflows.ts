import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { stringify } from "yaml";
import { Refusal } from "../errors.ts";
import { readText } from "../files.ts";
import { kindOf } from "../forge/kinds.ts";
import type { Profile } from "../profile/schema.ts";
import { detect } from "./detect.ts";

/** Writes the workflows for a profile into its repository, and says what it did. It overwrites nothing. */
export function writeWorkflows(root: string, profile: Profile): string {
  const { workflowFolders, runsApiScripts } = kindOf(profile);
  // A new folder of the forge's own would hide the workflows that it reads now.
  const folder = workflowFolders.find((one) => existsSync(join(root, one))) ?? (workflowFolders.at(-1) as string);
  const workflows = {
    "pipeline-checks.yml": checks(root, profile),
    ...(runsApiScripts && { "pipeline-labels.yml": labels }),
  };
  const said: string[] = [];
  let differs = false;
  for (const [name, workflow] of Object.entries(workflows)) {
    const file = join(root, folder, name);
    const shown = relative(process.cwd(), file);
    const text = `# Written by \`pipeline init --workflows\`.\n${stringify(workflow, { lineWidth: 0 })}`;
    if (!existsSync(file)) {
      mkdirSync(dirname(file), { recursive: true });
      writeFileSync(file, text, { flag: "wx" });
      said.push(`Wrote ${shown}.`);
    } else if (readText(file) === text) said.push(`${shown} is up to date.`);
    else {
      differs = true;
      said.push(`${shown} differs, and was left as it is. To write it afresh, remove it and run this again.`);
    }
  }
  if (differs) throw new Refusal(said.join("\n"));
  return said.join("\n");
}

function checks(root: string, { checks: { setup, test, rungs }, jail, workdir }: Profile): object {
  const commands = [...(setup ? [{ name: "setup", run: setup }] : []), { name: "tests", run: test }, ...rungs];
  const [found] = detect(join(root, workdir));
  const env = jail.env.flatMap((entry) => {
    const at = entry.indexOf("=");
    return at < 0 ? [] : [[entry.slice(0, at), literal(entry.slice(at + 1))]];
  });
  return {
    name: "Checks",
    on: ["push", "pull_request"],
    permissions: { contents: "read" },
    jobs: {
      checks: {
        "runs-on": "ubuntu-latest",
        "timeout-minutes": 60,
        env: env.length > 0 ? Object.fromEntries(env) : undefined,
        // Without -e, as in the pipeline's own checks, so that a command means the same in both places.
        defaults: { run: { shell: "bash {0}", "working-directory": workdir === "." ? undefined : workdir } },
        steps: [
          { uses: "actions/checkout@v6", with: { "persist-credentials": false } },
          ...(found?.ecosystem.workflow(found.folder) ?? []).map((step) => inFolder(workdir, step)),
          ...commands.map(({ name, run }) => ({ name, run: literal(run) })),
        ],
      },
    },
  };
}

/** An action, unlike a command, starts at the repository's root. */
function inFolder(workdir: string, step: { with?: Record<string, unknown> }): object {
  const inputs = Object.entries(step.with ?? {}).map(([name, value]) => [
    name,
    name.endsWith("-file") ? join(workdir, String(value)) : value,
  ]);
  return step.with ? { ...step, with: Object.fromEntries(inputs) } : step;
}

/** Actions would read `${{` as the start of an expression. This one gives back the same three characters. */
const literal = (text: string): string => text.replaceAll("${{", () => "${{ '$' }}{{");

/** The script reads the event as data, so no text of the issue is ever part of it. */
const labelling = `const { number, milestone, user } = context.payload.issue;
// author_association misreports the private members of an organisation.
const permission = await github.rest.repos
  .getCollaboratorPermissionLevel({ ...context.repo, username: user.login })
  .then(({ data }) => data.permission, (error) => {
    if (error.status === 404) return "none";
    throw error;
  });
const labels = [];
if (!milestone) labels.push("needs-milestone");
if (!["admin", "write"].includes(permission)) labels.push("from-user");
if (labels.length > 0) await github.rest.issues.addLabels({ ...context.repo, issue_number: number, labels });
`;

const labels = {
  name: "Label new issues",
  on: { issues: { types: ["opened"] } },
  permissions: { issues: "write" },
  jobs: {
    label: {
      "runs-on": "ubuntu-latest",
      "timeout-minutes": 5,
      steps: [{ uses: "actions/github-script@v8", with: { script: labelling } }],
    },
  },
};

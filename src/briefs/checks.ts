import { commandForOne } from "../checks/tests/only.ts";
import type { Project } from "../project.ts";
import { paragraphs } from "./prompts.ts";

/** Every check that will judge a change, with its command, so that a worker can run it first. */
export async function describeChecks(project: Project, base: string): Promise<string> {
  const { checks, steps, run, gate } = project.profile;
  const scripts = steps.flatMap((step) => (step.kind === "script" && step.run ? { ...step, run: step.run } : []));
  const commands = [
    entry("tests", checks.test),
    ...checks.rungs.map(({ name, run, paths }) =>
      entry(paths.length > 0 ? `${name}, if you change ${paths.join(" or ")}` : name, run),
    ),
    ...scripts.map(({ name, run }) => entry(name, run)),
    ...(run.land === "candidate" ? gate.parts : []).map(({ name, run }) => entry(`${name}, before landing`, run)),
  ];
  const one = await commandForOne({ project, sha: base });
  const notes = [
    one && `To run only some tests: ${code(one)}.`,
    checks.test_files.length > 0 && `Test files match ${checks.test_files.join(", ")}.`,
    checks.require_tests && "A change to the source must come with a change to a test.",
    checks.forbidden.length > 0 && `Never commit ${checks.forbidden.join(", ")}.`,
    checks.protected.length > 0 && `A change to ${checks.protected.join(" or ")} needs the maintainer's approval.`,
  ];
  return paragraphs("## Checks", "A change must pass these:", commands.join("\n"), notes.filter(Boolean).join("\n"));
}

const entry = (name: string, command: string): string => `- ${name}: ${code(command)}`;

const code = (command: string): string =>
  command.includes("`") ? `\`\` ${command.trim()} \`\`` : `\`${command.trim()}\``;

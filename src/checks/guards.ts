import type { Hold } from "../core/evidence.ts";
import { overlay } from "../git/overlay.ts";
import type { Project } from "../project.ts";
import { unwantedIn } from "./contents.ts";
import { readCommands } from "./guards/commands.ts";
import { holdOn, readEdits } from "./guards/edits.ts";
import { manifestChange } from "./guards/manifests.ts";
import { protection } from "./guards/protected.ts";
import { weakenedTests } from "./guards/tests.ts";

/**
 * Finds what needs a person's approval. Until then the checks run on `judged`: the head with protected files restored.
 * `weakened` is what patterns show of tampering with tests, for where no results per test show it better. `refused` is what
 * no approval could let in.
 */
export async function inspect(
  project: Project,
  base: string,
  head: string,
): Promise<{ holds: Hold[]; weakened: Hold[]; refused: string[]; judged: string }> {
  const [change, unwanted] = await Promise.all([
    readEdits(project.mirror, base, head),
    unwantedIn(project, base, head),
  ]);
  const commands = await readCommands(project, change);
  const whyProtected = await protection(project, change, commands);
  const holds: Hold[] = [];
  const restored: string[] = [];
  const written: Record<string, string> = {};
  for (const edit of change.edits) {
    const why = whyProtected(edit);
    const found = why ? { why, text: undefined } : manifestChange(edit);
    if (!found) continue;
    holds.push(holdOn(edit, found.why, found.text));
    if (found.text === undefined) restored.push(edit.path);
    else written[edit.path] = found.text;
  }
  const judged = holds.length > 0 ? await overlay(project.mirror, head, base, restored, written) : head;
  const held = new Set(holds.map(({ file }) => file));
  const isUnheld = ({ file }: Hold): boolean => !held.has(file);
  const weakened = weakenedTests(project.profile, change.edits, commands.globs).filter(isUnheld);
  const ofFeatures = project.hooks.flatMap(({ holds }) => holds?.(project.profile, change.edits) ?? []);
  const doubtful = unwanted.flatMap(({ file, what, mayBeMeant }) => (mayBeMeant ? { file, why: what, lines: [] } : []));
  const refused = unwanted.flatMap(({ file, what, mayBeMeant }) => (mayBeMeant ? [] : `${file} ${what}`));
  return { holds: [...holds, ...doubtful, ...ofFeatures.filter(isUnheld)], weakened, refused, judged };
}

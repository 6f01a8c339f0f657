import { existsSync } from "node:fs";
import { isTestFile } from "../checks/kinds.ts";
import { leftOutOf, type Tree } from "../core/evidence.ts";
import { issueTextOf } from "../core/inputs.ts";
import { hasIssue, type Item } from "../core/item.ts";
import { knownFiles } from "../core/items/files.ts";
import { mergedFindings } from "../core/steps/findings.ts";
import { showOutput } from "../core/steps/outputs.ts";
import { carriesOver } from "../core/steps/review.ts";
import type { Assignment } from "../core/worker.ts";
import { readText } from "../files.ts";
import { diffOf } from "../git/changes.ts";
import type { Mirror } from "../git/mirror.ts";
import { capped } from "../limits.ts";
import { packageFile } from "../paths.ts";
import { promptFile } from "../profile/load.ts";
import type { Step } from "../profile/steps.ts";
import type { Project } from "../project.ts";
import type { Remark } from "../tracker/tracker.ts";
import { describeChecks } from "./checks.ts";
import { commitAdvice } from "./commit.ts";
import { describeEdit } from "./edits.ts";
import { whereToStart } from "./likely.ts";
import { pathsNamedBy } from "./locate.ts";
import { fenced, paragraphs, prompt } from "./prompts.ts";
import { rulesAt } from "./rules.ts";

export type Briefing = {
  item: Item;
  step: Step;
  tree: Tree;
  assignment: Pick<Assignment, "role" | "task" | "sha" | "followUp" | "writes">;
  remarks: Remark[];
};

const most = { diff: 120_000, note: 12_000, remarks: 30 };

/** What a worker is told. The parts that change least come first, so that providers can cache them. */
export async function writeBrief(project: Project, briefing: Briefing): Promise<string> {
  const { item, step, tree, assignment } = briefing;
  const { role, sha, followUp } = assignment;
  const lens = step.lenses.find((name) => name === assignment.task);
  const handover = item.stepRun.handedOver[assignment.task];
  const heading = [
    `Item: ${item.id}`,
    `Role: ${role}`,
    `Step: ${step.name}`,
    lens && `Lens: ${lens}`,
    sha && `Commit: ${sha}`,
  ]
    .filter(Boolean)
    .join("\n");
  const likely = assignment.writes && !followUp && hasIssue(item) ? await likelyFiles(project, briefing) : undefined;
  const named = pathsNamedBy(item.issue, project.profile.workdir);
  const paths = [...knownFiles(item), ...(tree.change?.files ?? []), ...named, ...(likely?.files ?? [])];
  const rules = await rulesAt(project, tree.base, paths);
  return paragraphs(
    !followUp && paragraphs(await aboutProject(project, tree.base), rules.general),
    !followUp && readText(promptFile(project.profile, step)).trim(),
    !followUp && lens && lensRules(lens),
    // The work may have reached other folders since the last brief, so a follow-up has these too.
    rules.local,
    ...project.hooks.map(({ rulesFor }) => rulesFor?.(project.profile, paths)),
    `# Your assignment\n\n${heading}`,
    followUp && prompt("messages/again"),
    `## The issue: ${item.issue.title}`,
    item.issue.body && fenced(item.issue.body, "markdown"),
    ...briefing.remarks
      .slice(-most.remarks)
      .map(({ author, text }) => text && `${author} commented:\n\n${fenced(capped(text, most.note), "markdown")}`),
    item.amended && `Its spec has changed since, and now asks for this instead:\n\n${fenced(item.amended, "markdown")}`,
    ...item.answers.map(
      ({ question, answer, by }) =>
        `The maintainer was asked: ${question}\n${by ? `The ${by.role} settled it, citing ${by.citing}\n` : ""}The answer: ${answer}`,
    ),
    ...step.inputs.map((name) => name in item.outputs && `## ${name}\n\n${fenced(showOutput(item.outputs[name]))}`),
    // Once there is a change, it shows where the work is, and its tests have been written.
    !tree.change && likely?.text,
    step.kind === "review" ? await underReview(project, briefing) : workSoFar(briefing),
    assignment.writes && tree.change && item.editedFrom && describeEdit(item.editedFrom, issueTextOf(item)),
    assignment.writes && (await commitAdvice(project.mirror.git, item, tree.base, followUp)),
    leftOutFiles(briefing),
    step.result &&
      `## Your result\n\nGive \`done\` a \`result\` that fits this JSON Schema.\n\n${fenced(JSON.stringify(step.result), "json")}`,
    handover && paragraphs(prompt("notes/handover"), fenced(handover)),
  );
}

async function aboutProject(project: Project, base: string): Promise<string> {
  const { profile } = project;
  return paragraphs(
    "# This project",
    profile.workdir !== "." &&
      `The project is in \`${profile.workdir}\`, where your commands and the checks start. Other paths in this brief are from the repository's root.`,
    await describeChecks(project, base),
  );
}

function likelyFiles({ mirror: { git }, profile }: Project, { item, tree }: Briefing): ReturnType<typeof whereToStart> {
  const search = { git, base: tree.base, issue: item.issue, isTest: isTestFile(profile) };
  return whereToStart({ ...search, named: item.located?.named });
}

function workSoFar({ item, tree, assignment }: Briefing): string {
  const { note } = item;
  const earlier = !assignment.followUp && tree.change;
  return paragraphs(
    earlier && `## Work so far\n\nYour tree holds earlier work on this issue. \`git diff ${tree.base}\` shows it.`,
    note && prompt(`notes/${note.kind}`),
    note && fenced(capped(note.text, most.note)),
  );
}

function leftOutFiles({ item, tree }: Briefing): string {
  const files = leftOutOf(item, tree.leftOut);
  return files.length > 0 ? paragraphs(prompt("notes/left-out"), fenced(files.join("\n"))) : "";
}

async function underReview({ mirror, profile }: Project, { item, step, tree, assignment }: Briefing): Promise<string> {
  if (!tree.change) return "";
  const { head } = tree.change;
  const rungs = item.checks[head]?.rungs ?? [];
  const last = item.verdicts.findLast((verdict) => verdict.step === step.name && verdict.task === assignment.task);
  const since =
    last && assignment.followUp && carriesOver(profile, step) && (await changedSince(mirror, last.sha, tree));
  const diff = typeof since === "string" ? since : await diffOf(mirror, tree.base, head);
  return paragraphs(
    item.done && `## What the coder says it did\n\n${fenced(item.done.summary)}`,
    item.done?.residue && `It says that this is left for later:\n\n${fenced(item.done.residue)}`,
    `## Checks on this commit\n\n${rungs.map(({ name, result, note }) => `- ${name}: ${result}${note ? ` (${note})` : ""}`).join("\n")}`,
    last?.findings[0] && `## Findings of the last review\n\n${mergedFindings(item, [last])}`,
    `## ${typeof since === "string" ? "What has changed since your last look" : "The diff"}\n\n${diff ? fenced(capped(diff, most.diff), "diff") : "Nothing."}`,
    diff.length > most.diff &&
      `The diff is cut here. Read all of it with \`git diff ${tree.base} ${head}\` before you judge.`,
  );
}

/** The diff from an earlier head, unless the base has moved under it. */
async function changedSince(mirror: Mirror, sha: string, { base, change }: Tree): Promise<string | undefined> {
  return change && (await mirror.contains(sha, base)) ? diffOf(mirror, sha, change.head) : undefined;
}

function lensRules(lens: string): string {
  const builtIn = existsSync(packageFile("pi-agent/prompts/lenses", `${lens}.md`));
  return paragraphs(
    `## Your lens: ${lens}`,
    builtIn ? prompt(`lenses/${lens}`) : `Judge ${lens} alone.`,
    prompt("messages/lens"),
  );
}

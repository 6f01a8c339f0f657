import type { Issue } from "../../core/issue.ts";
import { lineOf } from "../../core/issues/issue-lines.ts";
import { oneSpaced, titleKey } from "../../core/issues/titles.ts";
import { itemList } from "../../core/lookup.ts";
import type { State } from "../../core/state.ts";
import { archivedItems } from "../../journal/archive.ts";
import { type Paths, shortHash } from "../../paths.ts";
import type { Draft, Tracker } from "../../tracker/tracker.ts";
import type { Outline } from "./events.ts";
import type { Behaviour } from "./format/behaviours.ts";
import { problemsIn } from "./format/check.ts";
import type { Spec } from "./format/parse.ts";
import type { SpecStep } from "./format/steps.ts";

/** A step of a spec, beside the issue that stands for it. */
export type Match = { step: SpecStep; issue: string | null; built: boolean };

/**
 * Finds each step's issue: by the number that the spec gives, else by title, else by the behaviours that it names.
 * Step numbers are no guide, since a new step shifts them. What is left of the spec's open issues are its orphans.
 */
export function matchSteps(path: string, spec: Spec, issues: Issue[]): { matches: Match[]; orphans: Issue[] } {
  const read = issues.map((issue) => ({
    issue,
    spec: lineOf(issue, "spec").replaceAll("`", ""),
    title: titleKey(issue.title),
    behaviours: new Set(lineOf(issue, "behaviours").split(/[\s,]+/)),
  }));
  type Read = (typeof read)[number];
  const ours = read.filter((one) => one.spec === path);
  const unattached = read.filter((one) => one.issue.open && !one.spec.endsWith(".md"));
  const matches = spec.steps.map((step) => ({
    step,
    issue: step.issue,
    built: behavioursOf(spec, step).every(({ built }) => built),
  }));
  const taken = new Set(matches.map(({ issue }) => issue));
  const pair = (among: Read[], fits: (step: SpecStep, issue: Read) => boolean): void => {
    for (const match of matches) {
      match.issue ??= among.find((one) => !taken.has(one.issue.id) && fits(match.step, one))?.issue.id ?? null;
      taken.add(match.issue);
    }
  };
  const sameTitle = (step: SpecStep, { title }: Read): boolean => title === titleKey(step.title);
  const overlaps = (step: SpecStep, { behaviours }: Read): boolean => step.behaviours.some((id) => behaviours.has(id));
  pair(ours, (step, issue) => sameTitle(step, issue) && overlaps(step, issue));
  pair(ours, sameTitle);
  pair(ours, overlaps);
  pair(unattached, sameTitle);
  return { matches, orphans: ours.map(({ issue }) => issue).filter(({ id, open }) => open && !taken.has(id)) };
}

const behavioursOf = ({ behaviours }: Spec, step: SpecStep): Behaviour[] =>
  behaviours.filter(({ id }) => step.behaviours.includes(id));

/** What a step asks for. It leaves out tags, so that building a behaviour is no change to it. */
export function requirementsText(spec: Spec, step: SpecStep): string {
  const listed = behavioursOf(spec, step).map(
    ({ id, text, acceptance }) => `- ${id}: ${oneSpaced(text)}\n  Acceptance: ${oneSpaced(acceptance)}`,
  );
  return `${listed.join("\n")}\n\nBehaviours: ${step.behaviours.join(", ")}\nTests: ${step.tests.join(", ")}`;
}

/** `after` are the issues of the steps that it depends on. */
export function draftOf(path: string, spec: Spec, step: SpecStep, after: string[]): Draft {
  const lines = [
    requirementsText(spec, step),
    `Spec: ${path}`,
    `Build order: ${step.id}`,
    after.length > 0 && `Depends on: ${itemList(after)}`,
    spec.manual && `Manual: ${spec.manual}`,
  ];
  return { title: step.title, body: lines.filter(Boolean).join("\n"), milestone: spec.milestone ?? undefined };
}

export const outlineOf = (spec: Spec): Outline => ({
  title: spec.title,
  status: spec.status,
  behaviours: spec.behaviours.length,
  built: spec.behaviours.filter(({ built }) => built).length,
  problems: problemsIn(spec),
  steps: spec.steps.map((step) => {
    const { id, title, issue } = step;
    return { id, title, issue, unbuilt: behavioursOf(spec, step).filter(({ built }) => !built).length };
  }),
  digest: shortHash([spec.status, ...spec.steps.map((step) => requirementsText(spec, step))].join("\n")),
});

/** The tracker lists only some closed issues, so those that the journal has are added. */
export async function allIssues(tracker: Tracker, state: State, paths: Paths): Promise<Issue[]> {
  const { issues } = await tracker.list();
  const known = [...archivedItems({ paths, state }), ...Object.values(state.items)].map(({ issue }) => issue);
  return [...new Map([...known, ...issues].map((issue) => [issue.id, issue])).values()];
}

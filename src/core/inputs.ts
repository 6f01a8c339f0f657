import { hash } from "node:crypto";
import type { Profile } from "../profile/schema.ts";
import type { CheckInputs } from "./evidence.ts";
import type { IssueText } from "./issue.ts";
import { hasLabel } from "./issue.ts";
import { titleKey } from "./issues/titles.ts";
import type { Item } from "./item.ts";
import type { World } from "./world.ts";

// What evidence was judged on, beside the change itself.

export const digest = (value: unknown): string => hash("sha256", JSON.stringify(value)).slice(0, 12);

export const issueTextOf = ({ issue: { title, body }, amended }: Item): IssueText => ({
  title,
  body,
  ...(amended && { amended }),
});

/** White space and ticks in a task list ask for nothing new. Neither does a title, if there is a body. */
export function issueKey({ title, body, amended = "" }: IssueText): string {
  const text = `${body || titleKey(title)}${amended}`;
  return digest(text.replaceAll(/\s+/g, "").replaceAll(/([-*+])\[[xX]?\]/g, "$1"));
}

/** Whether the issue now asks for something other than what the work was done for. */
export function isEdited(item: Item): boolean {
  const { workedFrom: before, issue, amended } = item;
  if (!before || (before.body === issue.body && before.title === issue.title && before.amended === amended))
    return false;
  return issueKey(before) !== issueKey(issueTextOf(item));
}

/** What a run of the checks on an item would be judged on now. The issue's part is voided with the issue. */
export function checkInputs({ profile, features }: Pick<World, "profile" | "features">, item: Item): CheckInputs {
  const excused = profile.checks.refactor_labels.some((label) => hasLabel(item.issue, label));
  let inputs = byProfile.get(profile);
  if (!inputs) {
    const { slots: _slots, timeout: _timeout, teardown: _teardown, protected: paths, ...commands } = profile.checks;
    inputs = {
      commands: digest([commands, profile.workdir, profile.jail.env]),
      protected: digest([paths, features.flatMap((feature) => feature.protects?.(profile) ?? [])]),
      scripts: digest(profile.steps.flatMap(({ run }) => run ?? [])),
      excused,
    };
    byProfile.set(profile, inputs);
  }
  return { ...inputs, excused };
}

/** What a train's run is judged on. */
export const trainInputs = ({ checks, workdir, jail, gate }: Profile): string =>
  digest([checks.setup, checks.test, checks.report, checks.rungs, checks.on, workdir, jail.env, gate.parts, gate.host]);

const byProfile = new WeakMap<Profile, CheckInputs>();

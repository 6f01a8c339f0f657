import pLimit from "p-limit";
import * as z from "zod";
import {
  type Caller,
  type Command,
  decides,
  filled,
  type Output,
  type Parsed,
  shared,
  sized,
  statement,
} from "../../api/commands.ts";
import type { FeatureCommands, Host } from "../../api/host.ts";
import { milestonesView } from "../../api/outputs/milestones.ts";
import { outcome } from "../../api/shapes.ts";
import { paragraphs } from "../../briefs/prompts.ts";
import { oneSpaced } from "../../core/issues/titles.ts";
import { Refusal } from "../../errors.ts";
import { limits } from "../../limits.ts";
import { shortHash } from "../../paths.ts";
import { fileIssue, openIssueTitled } from "../../tracker/filing.ts";
import { proposedMilestone } from "./milestone.ts";

const acceptance = "Acceptance: what is expected above happens, and a test shows it.";

/** Each report waits for the one before, which may be about to file the same title. */
const inTurn = pLimit(1);

const table = {
  bug: {
    ...decides,
    ...shared,
    summary: "File a bug, unless an open issue has its title",
    input: z.strictObject({
      title: filled(limits.title),
      seen: statement.describe("What happened."),
      expected: statement.describe("What should have happened."),
      milestone: filled(limits.title).optional().describe("Default: the one that is being worked on."),
      screenshot: sized(Math.ceil(limits.screenshot / 3) * 4)
        .optional()
        .describe("A PNG, JPEG, GIF or WebP, in base64."),
    }),
    output: outcome.extend({ id: z.string() }),
  },
} satisfies Record<string, Command>;

declare module "../../api/commands.ts" {
  interface CommandTable extends Readonly<typeof table> {}
}

export const commands: FeatureCommands = {
  table,
  handlers: { bug: (host, input, caller) => inTurn(() => report(host, input, caller)) },
};

async function report(host: Host, input: Parsed<"bug">, caller: Caller): Promise<Output<"bug">> {
  const { paths, profile, tracker } = host;
  if (tracker.forge && profile.tracker.dry_run) throw new Refusal("Nothing was filed, since tracker.dry_run is set.");
  const title = oneSpaced(input.title);
  const { keepScreenshot, parseScreenshot } = await import("./screenshot.ts");
  const screenshot = input.screenshot === undefined ? undefined : parseScreenshot(input.screenshot);
  const same = await openIssueTitled(host, title);
  const text = paragraphs(
    caller.kind === "assistant" && `A model filed this report: the ${caller.role}.`,
    `## Seen\n\n${tidy(input.seen)}`,
    screenshot && (await keepScreenshot(paths, profile, screenshot)),
    `## Expected\n\n${tidy(input.expected)}`,
  );
  const body = paragraphs(text, acceptance);

  if (same) {
    if (same.body === body) return { id: same.id, outcome: `#${same.id} is this report already` };
    await tracker.note(same.id, { key: `bug-${shortHash(text)}`, text: `Reported again.\n\n${text}`, close: false });
    return { id: same.id, outcome: `#${same.id} is open with that title, and has this report as a note` };
  }

  const { milestone, why } = milestoneFor(host, oneSpaced(input.milestone ?? ""));
  const draft = { title, body, labels: profile.order.bug_labels.slice(0, 1), milestone };
  const issue = await fileIssue(host, draft);
  const place = issue.milestone ? `in ${issue.milestone}${why}` : "with no milestone";
  return { id: issue.id, outcome: `filed as #${issue.id}, ${place}` };
}

function milestoneFor({ state, profile: { tracker } }: Host, picked: string): { milestone?: string; why: string } {
  if (tracker.kind !== "local" && tracker.milestone) return { why: ", as tracker.milestone says" };
  const known = milestonesView(state);
  if (picked) {
    const found = known.find(({ name }) => name.toLowerCase() === picked.toLowerCase());
    return found ? { milestone: found.name, why: "" } : { milestone: picked, why: ", a new milestone" };
  }
  const { name, pointed } = proposedMilestone(known) ?? {};
  return { milestone: name, why: `, proposed as ${pointed ? "the milestone pointed at" : "the first with open work"}` };
}

const tidy = (text: string): string => text.replaceAll(/\r\n?/g, "\n").trim();

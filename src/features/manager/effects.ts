import { posix } from "node:path";
import { fenced, paragraphs, prompt } from "../../briefs/prompts.ts";
import type { State } from "../../core/state.ts";
import type { FeatureEffects } from "../../effects/table.ts";
import { readText } from "../../files.ts";
import { capped } from "../../limits.ts";
import { packageFile } from "../../paths.ts";
import { pathIn } from "../../profile/load.ts";
import type { Profile } from "../../profile/schema.ts";
import { manager } from "./events.ts";
import { rulingsOf } from "./rulings.ts";

const mostRulings = 60_000;

export const effects: FeatureEffects = {
  assistant: {
    role: manager,
    systemPrompt: () => paragraphs(prompt(manager), fenced(readText(packageFile("projects/spec.md")), "markdown")),
    // One that was hired only to propose a build order can do nothing else.
    hasTool: ({ roles }, name) => roles.manager !== undefined || name === "look" || name === "propose",
    describeEntry,
  },
  hooks: {
    protects(profile, path) {
      const rulings = profile.manager.rulings.map((file) => posix.relative(profile.repository, pathIn(profile, file)));
      return rulings.includes(path) ? "a file of rulings" : undefined;
    },
  },
};

function describeEntry(state: State, profile: Profile, id: string): string {
  const entry = state.queue[id];
  if (!entry) return `${id} has been dealt with. Do nothing about it.`;
  const { type, item, text, choices, request } = entry;
  const heading = `Item: ${item ?? "none"}\nRole: ${manager}\nEntry: ${id}`;
  if (request)
    return paragraphs(`${heading}\n${request.heading}`, prompt(request.prompt), fenced(request.text, "markdown"));
  const issue = `The issue: ${state.items[item ?? ""]?.issue.title}`;
  if (type === "stopped") return paragraphs(heading, prompt("consults/stop"), issue, fenced(capped(text, 12_000)));
  const rulings = rulingsOf(state, profile).map((ruling) => `${ruling.source}: ${ruling.text}`);
  return paragraphs(
    heading,
    prompt("consults/question"),
    issue,
    fenced([text, ...choices.map(({ label }) => `- ${label}`)].join("\n")),
    "## Rulings",
    fenced(capped(rulings.join("\n") || "None.", mostRulings)),
  );
}

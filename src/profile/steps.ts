import * as z from "zod";
import { count, duration, name, positive, text } from "./values.ts";

export const stepSchema = z.strictObject({
  name: name.describe("What the step is called."),
  kind: z
    .enum(["agent", "review", "checks", "script", "manual", "split", "sync", "land", "close"])
    .describe("What it does."),
  role: name.optional().describe("Who takes an `agent` or `review` step. Default: `coder`, `reviewer`."),
  prompt: text.optional().describe("A built-in prompt, or a Markdown file. Default: the role's."),
  enabled: z.boolean().default(true).describe("With false, the step is left out."),
  models: z.array(text).min(1).optional().describe("Its own list of models or tiers. Default: the role's."),
  worker_usd: z.number().positive().optional().describe("Its own cap. Default: `budget.worker_usd`."),
  lenses: z.array(name).default([]).describe("Reviewers side by side, each with its own concern."),
  result: z
    .record(z.string(), z.unknown())
    .refine(isSchema, "expected a JSON Schema")
    .optional()
    .describe("A JSON Schema for the `result` of an `agent` step."),
  post: z.boolean().default(false).describe("Posts an `agent` step's result on the issue."),
  writes: z.boolean().optional().describe("Whether an `agent` step changes the item's code. Default: true."),
  run: text.optional().describe("The command of a `script` step. It runs in a throwaway tree."),
  timeout: duration.optional().describe("How long a `script` step may run."),
  inputs: z.array(name).default([]).describe("Outputs of earlier steps that this one is given."),
  output: name.optional().describe("A name for what an `agent` or `script` step returns."),
  slots: positive.optional().describe("How many items its workers take at once. Default: `run.coders`."),
  on_ok: name.optional().describe("The step after a success. Default: the next in the list."),
  on_fail: name.optional().describe("The step after a failure. Default: the item stops."),
  retries: z
    .union([count, z.literal("shared")], { error: 'expected a number or "shared"' })
    .optional()
    .describe('How often `on_fail` may be taken: a number, or `"shared"` to draw on `run.retries`.'),
});

function isSchema(schema: Record<string, unknown>): boolean {
  try {
    return Boolean(z.fromJSONSchema(schema));
  } catch {
    // The refinement reports it as a mistake in the profile.
    return false;
  }
}

type Written = z.output<typeof stepSchema>;
export type Step = Written & { role: string; writes: boolean; on_ok: string };

export const isAgentStep = ({ kind }: Step): boolean => kind === "agent" || kind === "review";

export function withDefaults(all: Written[]): Step[] {
  const steps = all.filter(({ enabled }) => enabled);
  // A link to a disabled step goes to the next enabled one.
  const past = (name?: string): string | undefined => {
    const at = all.findIndex((step) => step.name === name);
    return at === -1 ? name : all.slice(at).find(({ enabled }) => enabled)?.name;
  };
  return steps.map((step, index) => ({
    ...step,
    role: step.role ?? (step.kind === "review" ? "reviewer" : "coder"),
    writes: step.kind === "agent" && (step.writes ?? true),
    on_fail: past(step.on_fail),
    on_ok: past(step.on_ok) ?? steps[index + 1]?.name ?? "",
  }));
}

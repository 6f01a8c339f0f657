import * as z from "zod";
import { oneSpaced } from "../../core/issues/titles.ts";
import type { Item } from "../../core/item.ts";
import { showOutput } from "../../core/steps/outputs.ts";
import type { Step } from "../../profile/steps.ts";

/** A step's result as its schema reads it, or what is wrong with it. Models often send an object as its JSON text. */
export function readResult(item: Item, step: Step | undefined, given: unknown): { result: unknown; problem?: string } {
  if (!step?.result) return { result: given };
  let result = given ?? {};
  try {
    if (typeof given === "string" && step.result.type !== "string") result = JSON.parse(given);
  } catch {
    return { result, problem: "it is not JSON" };
  }
  const parsed = z.fromJSONSchema(step.result).safeParse(result);
  if (!parsed.success) return { result, problem: z.prettifyError(parsed.error) };
  const source = oneSpaced(step.inputs.map((name) => showOutput(item.outputs[name] ?? "")).join("\n"));
  const madeUp = quotesIn(result).find((quote) => !source.includes(oneSpaced(quote)));
  return { result, problem: madeUp && `the quote "${madeUp}" is not in the ${step.inputs.join(" or ")}` };
}

/** A field named `quote` must hold words of the step's inputs. */
function quotesIn(value: unknown): string[] {
  if (typeof value !== "object" || value === null) return [];
  return Object.entries(value).flatMap(([key, inner]) =>
    key === "quote" && typeof inner === "string" ? [inner] : quotesIn(inner),
  );
}

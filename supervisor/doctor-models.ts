import { plural } from "../src/api/text.ts";
import { addUsage, noUsage, type Usage } from "../src/core/usage.ts";
import { messageOf, Refusal } from "../src/errors.ts";
import { redact, secretsOf } from "../src/profile/keys.ts";
import type { Setting } from "./agents/agent.ts";
import { agentFor, modelsOf } from "./agents/agents.ts";
import { lookUp } from "./agents/model-names.ts";
import { tryModel } from "./agents/try-model.ts";

type Proof = (starts: unknown, signal: AbortSignal) => Promise<string>;

/** By model: that it is known and has a key. Given `live`, each is also called, and its cost is added to that. */
export function modelProofs(setting: Setting, live?: Usage): Record<string, Proof> {
  const { profile } = setting;
  const unpriced = `no price, so it is bounded by budget.unpriced_turns (${profile.budget.unpriced_turns}) and not by dollars`;

  async function prove(model: string, name: string, signal: AbortSignal): Promise<string> {
    const found = lookUp(profile, model);
    // Only a call can tell whether a model that is not listed exists.
    if (found.kind === "misspelt" || (found.kind === "unlisted" && !live)) throw new Refusal(found.problem);
    const spent = noUsage();
    try {
      await agentFor(model).check(setting, model);
      if (!live) return `has a key; ${(found.kind === "known" && found.price) || unpriced}`;
      await tryModel(setting, { name, model, spent, signal }).finally(() => addUsage(live, spent));
    } catch (error) {
      const hint = found.kind === "unlisted" ? `\n${found.problem}` : "";
      throw new Refusal(redact(messageOf(error), secretsOf(profile)) + hint);
    }
    return `called a tool in ${plural(spent.turns, "turn")}; ${spent.unpriced > 0 ? unpriced : exactDollars(spent.usd)}`;
  }
  return Object.fromEntries(
    modelsOf(setting).map((model, index): [string, Proof] => [
      model,
      (_starts, signal) => prove(model, `live-${index + 1}`, signal),
    ]),
  );
}

/** A tiny call costs less than a cent. */
const exactDollars = (usd: number): string => `$${usd.toFixed(4)}`;

export function spentText({ usd, turns, unpriced }: Usage): string {
  if (turns === 0) return "No money was spent.";
  return `Spent ${exactDollars(usd)}${unpriced > 0 ? `, and ${plural(unpriced, "turn")} with no price` : ""}.`;
}

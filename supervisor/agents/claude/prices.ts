import type { Provider } from "../../../src/profile/schema.ts";
import { declaredModels, findModel, type Listing, type Price, plainId } from "../../../src/workers/prices.ts";
import { listedModels } from "../catalogue.ts";

/** `own` is the worker's model as the profile declares it. If that has no price, `listed` prices the model that replied. */
export type Prices = { own: Listing; listed: Listing[] };

/** Names that Claude Code turns into a model. Which one depends on its version and on the account. */
export const aliases = ["sonnet", "opus", "haiku", "fable", "opusplan", "best", "default"];

export function pricesFor(provider: Provider | undefined, id: string): Prices {
  const declared = declaredModels(provider);
  const listed = listedModels("anthropic");
  const { cost, contextWindow } = findModel(declared, id) ?? {};
  // Every model that an alias can stand for holds at least this much.
  const usual = aliases.includes(plainId(id)) ? 200_000 : findModel(listed, id)?.contextWindow;
  return {
    own: { id, cost, contextWindow: contextWindow ?? (/\[1m\]$/i.test(id) ? 1_000_000 : usual) },
    listed: [...declared.filter((model) => model.cost), ...listed],
  };
}

export function priceOfReply({ own, listed }: Prices, model = ""): Price | undefined {
  const known = own.cost ?? findModel(listed, plainId(model))?.cost ?? findModel(listed, own.id)?.cost;
  if (known || !aliases.includes(plainId(own.id))) return known;
  // An alias may stand for a model that is newer than the list. The dearest of its family keeps the caps safe.
  const [family] = /^claude-[a-z]+-/.exec(plainId(model)) ?? [];
  const prices = listed.flatMap(({ id, cost }) => (family && id.startsWith(family) && cost) || []);
  return prices.toSorted((a, b) => b.output - a.output)[0];
}

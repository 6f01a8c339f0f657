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

export const priceOfReply = ({ own, listed }: Prices, model: string | undefined): Price | undefined =>
  own.cost ?? findModel(listed, model && plainId(model))?.cost ?? findModel(listed, own.id)?.cost;

import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";
import { costAt, findModel, type Listing, plainId, priceOf } from "../src/workers/prices.ts";

/** Whose list prices a model that a gateway's alias turns out to be. */
const makers = new Set(["anthropic", "openai", "google"]);

/**
 * Pi prices a reply as the model that was asked for, and an id that it does not know as some other model. This prices it
 * as the model that replied, before it is logged.
 */
export function priceReplies(pi: ExtensionAPI): void {
  pi.on("message_end", ({ message }, { modelRegistry }) => {
    if (message.role !== "assistant" || message.usage.cost.totalFromProvider) return undefined;
    const { provider, model, responseModel = model, usage } = message;
    const all = modelRegistry.getAll();
    const offered: Listing[] = all.filter((one) => one.provider === provider);
    const asked = priceOf(offered.find(({ id }) => id === model));
    const named = priceOf(findModel(offered, responseModel));
    // Pi's own figure stands where it can, since it also knows a provider's service tiers.
    if (asked && (!named || plainId(responseModel) === plainId(model))) return undefined;
    const made = responseModel === model ? [] : all.filter((one) => makers.has(one.provider));
    const price = named ?? priceOf(findModel(made, responseModel));
    const total = costAt(price, { ...usage, keptAnHour: usage.cacheWrite1h ?? 0 });
    const cost = { input: 0, output: 0, cacheRead: 0, cacheWrite: 0, total };
    return { message: { ...message, usage: { ...usage, cost } } };
  });
}

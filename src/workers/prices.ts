import type { Provider } from "../profile/schema.ts";

/** Dollars per million tokens. */
type Rates = Record<"input" | "output" | "cacheRead" | "cacheWrite", number>;
/** As Pi lists it. The highest tier that a request's input passes prices the whole request. */
export type Price = Rates & { tiers?: (Rates & { inputTokensAbove: number })[] };
export type Listing = { id: string; name?: string; cost?: Price; contextWindow?: number };
/** `keptAnHour` is the part of `cacheWrite` that is cached for an hour. */
export type Tokens = Record<keyof Rates | "keptAnHour", number>;

/** Pi gives an unknown price as zero, and a router's as negative. */
export const priceOf = (model: Listing | undefined): Price | undefined =>
  model?.cost && (model.cost.input > 0 || model.cost.output > 0) ? model.cost : undefined;

/** What one request cost, in dollars. */
export function costAt(price: Price | undefined, { input, output, cacheRead, cacheWrite, keptAnHour }: Tokens): number {
  if (!price) return 0;
  const passed = price.tiers?.filter(({ inputTokensAbove }) => input + cacheRead + cacheWrite > inputTokensAbove);
  const rates = passed?.toSorted((a, b) => b.inputTokensAbove - a.inputTokensAbove)[0] ?? price;
  const millionths =
    input * rates.input +
    output * rates.output +
    cacheRead * rates.cacheRead +
    (cacheWrite - keptAnHour) * rates.cacheWrite +
    // Anthropic charges twice the price of input for what it caches for an hour.
    keptAnHour * rates.input * 2;
  return millionths / 1e6;
}

/** An id without its date, its `[1m]`, and what Bedrock and Vertex put around Anthropic's name for a model. */
export const plainId = (id: string): string =>
  id
    .toLowerCase()
    .replace(/\[1m\]$/, "")
    .replace(/^.*anthropic(?:\.|\/models\/)(claude-.*?)(-v\d+(:\d+)?)?$/, "$1")
    .replace(/([-@]\d{8}|-\d{4}-\d\d-\d\d|@default|@latest)$/, "");

export const findModel = <Model extends Listing>(models: Model[], id = ""): Model | undefined =>
  models.find((model) => model.id === id) ?? models.find((model) => plainId(model.id) === plainId(id));

/** The models that a profile declares for a provider, in the form of Pi's list. */
export const declaredModels = (provider: Provider | undefined): Listing[] =>
  (provider?.models ?? []).map(({ id, context_window, cost }) => ({
    id,
    contextWindow: context_window,
    cost: cost && {
      input: cost.input,
      output: cost.output,
      cacheRead: cost.cache_read,
      cacheWrite: cost.cache_write,
      tiers: cost.long_context?.map((tier) => ({
        inputTokensAbove: tier.above,
        input: tier.input ?? cost.input,
        output: tier.output ?? cost.output,
        cacheRead: tier.cache_read ?? cost.cache_read,
        cacheWrite: tier.cache_write ?? cost.cache_write,
      })),
    },
  }));

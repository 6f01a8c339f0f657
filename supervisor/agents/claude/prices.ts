import { findPackageJSON } from "node:module";
import { dirname, join } from "node:path";
import { readJson } from "../../../src/files.ts";
import type { Provider } from "../../../src/profile/schema.ts";

/** Dollars per million tokens. */
export type Price = { input: number; output: number; cacheRead: number; cacheWrite: number };
export type Listing = { id: string; cost?: Price; contextWindow?: number };

/** `own` is the worker's model as the profile declares it. If that has no price, `listed` prices the model that replied. */
export type Prices = { own: Listing; listed: Listing[] };

export function pricesFor(declared: Provider | undefined, id: string): Prices {
  const listed = anthropicModels();
  const { cost, context_window } = declared?.models.find((model) => model.id === id) ?? {};
  const own = {
    id,
    cost: cost && { input: cost.input, output: cost.output, cacheRead: cost.cache_read, cacheWrite: cost.cache_write },
    contextWindow: context_window ?? listed.find((model) => model.id === id)?.contextWindow,
  };
  return { own, listed };
}

/** Pi's price list. It is read as data, since loading Pi's library takes a second. */
function anthropicModels(): Listing[] {
  const library = findPackageJSON("@earendil-works/pi-ai", import.meta.resolve("@earendil-works/pi-coding-agent"));
  const file = join(dirname(library as string), "dist/providers/data/anthropic.json");
  return Object.values(readJson<Record<string, Record<string, Listing>>>(file) ?? {})
    .flatMap((models) => Object.values(models))
    .map(({ id, cost, contextWindow }) => ({ id, cost, contextWindow }));
}

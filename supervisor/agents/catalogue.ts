import { readdirSync } from "node:fs";
import { findPackageJSON } from "node:module";
import { basename, dirname, join } from "node:path";
import { readJson } from "../../src/files.ts";
import type { Listing } from "../../src/workers/prices.ts";

// Pi's list of models is read as data, since loading Pi's library takes a second.
function folder(): string {
  const library = findPackageJSON("@earendil-works/pi-ai", import.meta.resolve("@earendil-works/pi-coding-agent"));
  return join(dirname(library as string), "dist/providers/data");
}

export const listedProviders = (): string[] =>
  readdirSync(folder()).flatMap((file) => (/^\w.*\.json$/.test(file) ? [basename(file, ".json")] : []));

/** What Pi needs in order to ask a model for a thinking level. */
type Thinking = { thinkingLevelMap?: unknown; compat?: unknown };

export const listedModels = (provider: string): (Listing & { thinking: Thinking })[] =>
  Object.values(readJson<Record<string, Record<string, Listing & Thinking>>>(join(folder(), `${provider}.json`)) ?? {})
    .flatMap((models) => Object.values(models))
    .map(({ id, name, cost, contextWindow, thinkingLevelMap, compat }) => ({
      id,
      name,
      cost,
      contextWindow,
      thinking: { thinkingLevelMap, compat },
    }));

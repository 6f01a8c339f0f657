import * as z from "zod";
import { positive, text } from "./values.ts";

const price = z.number().min(0).default(0);
const longPrice = z.number().min(0).optional().describe("Default: the usual price.");

export const providerSchema = z.strictObject({
  base_url: z.url().optional().describe("The provider's address."),
  api: text.optional().describe("Its API, as Pi names it: `anthropic-messages`, `openai-completions` and so on."),
  key_file: text.optional().describe("A file that holds the key."),
  key_env: text.optional().describe("A variable that holds the key."),
  max_workers: positive.optional().describe("How many of its workers may be at work at once."),
  pi: z.record(z.string(), z.unknown()).default({}).describe("Further settings, as in a provider of Pi's models.json."),
  models: z
    .array(
      z.strictObject({
        id: text.describe("The model's name at the provider."),
        context_window: positive.optional().describe("In tokens."),
        cost: z
          .strictObject({
            input: price.describe("For input that is not cached."),
            output: price.describe("For output."),
            cache_read: price.describe("For input read from the cache."),
            cache_write: price.describe("For input written to the cache."),
            long_context: z
              .array(
                z.strictObject({
                  above: positive.describe(
                    "A request with more input tokens, cached ones included, pays these prices.",
                  ),
                  input: longPrice,
                  output: longPrice,
                  cache_read: longPrice,
                  cache_write: longPrice,
                }),
              )
              .optional()
              .describe("Prices for long requests."),
          })
          .optional()
          .describe("Dollars per million tokens."),
      }),
    )
    .default([]),
});

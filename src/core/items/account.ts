import type { Item } from "../item.ts";

/** What an item cost, and what came of it. `writer` is the model whose work it last held. */
export type Account = Pick<Item, "id" | "spend" | "writers"> & {
  landed: boolean;
  writer?: string;
  /** Null while it may still land at its first attempt. */
  firstAttempt: boolean | null;
};

export function accountOf({ id, spend, writers, landed, done, reworked, status }: Item): Account {
  const isDecided = landed || reworked || status === "closed" || status === "stopped";
  const firstAttempt = isDecided ? landed !== null && !reworked : null;
  return { id, spend, writers, landed: landed !== null, writer: done?.model, firstAttempt };
}

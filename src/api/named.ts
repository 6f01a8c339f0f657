import type { Item } from "../core/item.ts";
import { Refusal } from "../errors.ts";
import { archivedItem } from "../journal/archive.ts";
import type { Host } from "./host.ts";

/** An item of the state or of the archive. */
export function itemNamed(host: Host, id: string): Item {
  const { state } = host;
  if (Object.hasOwn(state.queue, id))
    throw new Refusal(`${id} is an entry of the queue, not an item. Use \`pipeline answer ${id} <text or number>\`.`);
  const item = Object.hasOwn(state.items, id) ? state.items[id] : archivedItem(host, id);
  if (!item) throw new Refusal(`There is no item #${id}. \`pipeline status\` lists them.`);
  return item;
}

import { assistantsOf } from "../../core/world.ts";
import { Refusal } from "../../errors.ts";
import { redact, secretsOf } from "../../profile/keys.ts";
import { briefedItem, readConversation } from "../../records/conversation.ts";
import { type Host } from "../host.ts";
import { itemNamed } from "../named.ts";
import type { Transcript, Turn } from "../records.ts";

/** The conversations about an item, in the order in which they began. An assistant's role gives its own. */
export function transcriptOf(host: Host, name: string): Transcript {
  const secrets = secretsOf(host.profile);
  const conversation = (worker: string, model: string, item?: string): Transcript[number] => {
    const folder = host.paths.worker(worker);
    const all = readConversation(folder);
    const turns = (item ? turnsAbout(item, all) : all).map((turn) => ({ ...turn, text: redact(turn.text, secrets) }));
    return { worker, model, folder, turns };
  };
  const assistant = assistantsOf(host).find(({ role }) => role === name.toLowerCase())?.role;
  if (assistant) {
    const own = conversation(assistant, host.state.workers[assistant]?.model ?? "");
    if (own.turns.length === 0) throw new Refusal(`The ${assistant} has had no conversation yet.`);
    return [own];
  }
  const { id, spend } = itemNamed(host, name);
  const models = new Map(Object.entries(spend).map(([worker, { model }]) => [worker, model]));
  for (const worker of Object.values(host.state.workers)) if (worker.item === id) models.set(worker.name, worker.model);
  if (models.size === 0) throw new Refusal(`No agent has worked on #${id}.`);
  // An item whose number another issue took was briefed under that number.
  return [...models].map(([worker, model]) => conversation(worker, model, id.replace(/-old(-?\d+)?$/, "")));
}

/** A worker may take several items in a row. Each brief says which one the turns after it are about. */
function turnsAbout(item: string, turns: Turn[]): Turn[] {
  let current = item;
  return turns.filter(({ kind, text }) => {
    if (kind === "brief") current = briefedItem(text) ?? current;
    return current === item;
  });
}

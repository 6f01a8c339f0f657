import { overWorkerCap } from "../budget.ts";
import type { Item } from "../item.ts";
import { get } from "../lookup.ts";
import type { Assistant, World } from "../world.ts";
import { byTier, scout } from "./tiers.ts";

export const providerOf = (model: string): string => model.slice(0, model.indexOf("/"));

/** The first model of a role's list that can take a task, or else why each cannot. */
export function modelFor(
  { state, profile, due }: World,
  item: Item,
  role: string,
  task: string,
): { model?: string; reasons: string[] } {
  const step = profile.steps.find(({ name }) => name === item.step) ?? profile.steps[0];
  const reasons: string[] = [];
  const list =
    task === scout
      ? [profile.tiers.small ?? []].flat()
      : (step?.role === role && step.models) || get(profile.roles, role);
  for (const model of step?.writes ? byTier(profile, item, list) : list) {
    const rest = state.resting[model];
    const reason =
      item.gaveUp[model] ??
      overWorkerCap(profile, item, { task, model }) ??
      (rest && !due(rest.until) ? rest.reason : undefined);
    if (!reason) return { model, reasons };
    reasons.push(`${model} ${reason}`);
  }
  return { reasons };
}

/** The models of an assistant that are not resting, in order. */
export const usableModels = ({ state, profile, due }: World, { role, models }: Assistant): string[] =>
  models(profile).filter((model) => [model, `${role} ${model}`].every((key) => due(state.resting[key]?.until ?? 0)));

/** When a usage limit ends, if its error says so with an instant. */
export const resetIn = (text: string): number | undefined =>
  Date.parse(text.match(/\buntil (\d{4}-\d\d-\d\dT[\d:.]+Z)/)?.[1] ?? "") || undefined;

/** What a provider's error calls for. Its text starts with the HTTP status, unless the call never got one. */
export function errorKind(text: string): "quota" | "unreachable" | "passing" | "fatal" {
  const status = Number(text.match(/^\D{0,40}?\b([45]\d\d)\b/)?.[1] ?? 0);
  if (
    status === 402 ||
    (status < 500 && /quota|credit|billing|balance|usage.limit|hit your (\w+ )?limit|(spend\w*|key) limit/i.test(text))
  )
    return "quota";
  if (status === 0)
    return /connection error|unable to connect|fetch failed|ENOTFOUND|EAI_AGAIN|ECONNREFUSED|E(NET|HOST)UNREACH/i.test(
      text,
    )
      ? "unreachable"
      : "passing";
  return status >= 500 || status === 408 || status === 429 ? "passing" : "fatal";
}

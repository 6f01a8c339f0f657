import type { Status, Train } from "../api/shapes.ts";
import { itemList } from "../core/lookup.ts";
import { lasting } from "../core/usage.ts";
import { present } from "./parts.ts";

/** The train, unless its items only wait for a scheduled gate. */
export const movingTrain = ({ train, candidate }: Status): Train | null =>
  candidate?.state === "gathering" ? null : train;

/** Who is on the train, what is running and the time left, in a line. */
export function trainLine({ items, state, runs }: Train): string {
  const [onTrain, next] = [true, false].map((wanted) =>
    items.filter(({ stacked }) => stacked === wanted).map(({ id }) => id),
  );
  return present(
    onTrain?.length ? itemList(onTrain) : undefined,
    state === "searching" && "red, and being searched for the culprit",
    state === "pushing" && "being pushed",
    ...runs.map(runText),
    next?.length ? `${itemList(next)} ${next.length === 1 ? "goes" : "go"} next` : undefined,
  ).join("; ");
}

function runText({ through, what, ends }: Train["runs"][number]): string {
  const left = ends ? Date.parse(ends) - Date.now() : undefined;
  const time = left === undefined ? "" : left > 0 ? `, about ${lasting(left)} left` : ", longer than usual";
  return `running ${what} on ${through ? `#${through}` : "the base"}${time}`;
}

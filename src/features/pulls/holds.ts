import { hasLasted } from "../../core/deadlines.ts";
import type { Item } from "../../core/item.ts";
import { baseName } from "../../core/lookup.ts";
import { lasting } from "../../core/usage.ts";
import type { At, Decision } from "../../core/world.ts";
import type { Profile } from "../../profile/schema.ts";
import type { Pull } from "./events.ts";

/** How long the loop may sleep while the forge is at work. A result wakes it sooner. */
const longestSleep = 30_000;
/** A forge may call a pull request blocked for a moment after its last check has passed. */
const longestLag = 120_000;

/** What a pull request waits for, if that was read for this commit. */
export function holdOn({ run }: Profile, { pull }: Item, head: string): Pull["hold"] {
  if (pull?.ci?.sha !== head) return undefined;
  return run.merge_as_admin && pull.hold !== "queue" ? undefined : pull.hold;
}

/** Waits for what holds a pull request. What needs a person goes in the queue, and leaves the supervisor idle. */
export function waitForHold(at: At, hold: NonNullable<Pull["hold"]>): Decision {
  const { world, item } = at;
  const { number, url } = item.pull as Pull;
  if (hold === "queue") return waitForForge(at, `waits in the merge queue with pull request #${number}`);
  const wanted = hold === "approval" ? "an approval" : "another rule, such as a resolved conversation or a signature,";
  const reason = `waits for ${wanted} on pull request #${number}: until then, branch protection on ${baseName(world)} refuses the merge`;
  if (hold === "rule" && !hasLasted(world, item.holdSince ?? item.since, longestLag)) {
    world.backedOff(world.now + longestSleep);
    return reason;
  }
  const flag = `${reason}. See ${url}`;
  return item.stepRun.flag === flag ? reason : [{ type: "item.flagged", item: item.id, reason: flag }];
}

/** Waits for work that the forge does, and tells a person if it takes too long. */
export function waitForForge({ world, item }: At, reason: string): Decision {
  const patience = world.profile.watchdog.step;
  if (!item.stepRun.flag && hasLasted(world, item.since, patience))
    return [{ type: "item.flagged", item: item.id, reason: `after ${lasting(patience)}, it still ${reason}` }];
  world.backedOff(world.now + longestSleep);
  world.workedOnElsewhere.push(item);
  return reason;
}

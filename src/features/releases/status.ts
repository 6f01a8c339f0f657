import type { Host } from "../../api/host.ts";
import { iso } from "../../api/outputs/item.ts";
import type { Status } from "../../api/shapes.ts";
import { failureKey } from "../../core/failures.ts";
import { entryOfType, underWay } from "../../core/lookup.ts";
import { paused } from "../../core/steps/moves.ts";
import type { Build, Release } from "./events.ts";
import { buildOf, waitingBuild } from "./state.ts";

export type ShownBuild = Omit<Build, "at" | "unfiled"> & { at: string | null };

declare module "../../api/shapes.ts" {
  interface Status {
    builds: ShownBuild[];
    /** The release that is under way, in words how far it is, and the entry of the queue that it waits for. */
    release: { name: string; stage: string; entry: string | null } | null;
  }
}

export function releaseStatus(host: Host): Pick<Status, "builds" | "release"> {
  const { release } = host.state;
  const entry = entryOfType(host.state, "release")?.id ?? null;
  return { builds: buildsOf(host), release: release && { name: release.name, stage: stageOf(host, release), entry } };
}

function buildsOf({ profile, state }: Host): ShownBuild[] {
  const { pushed } = state;
  const afterPush = profile.targets.flatMap((target) => {
    if (target.on !== "push" || !pushed) return [];
    const build = buildOf(state, target.name, null);
    return build?.sha === pushed || build?.state === "running" ? build : waitingBuild(target, null, pushed);
  });
  return [...afterPush, ...state.builds.filter(({ release }) => release !== null)].map(
    ({ unfiled: _unfiled, at, ...build }) => ({ ...build, at: at === null ? null : iso(at) }),
  );
}

function stageOf({ state, supervisor }: Host, { name }: Release): string {
  const entry = entryOfType(state, "release");
  if (entry) return `${entry.kind === "approval" ? "waits for your yes" : "has stopped"}; answer ${entry.id}`;
  if (!supervisor) return "waits for a supervisor; `pipeline up` starts one";
  const own = state.builds.filter(({ release }) => release === name);
  const running = own.find((build) => build.state === "running");
  if (running) return `is running ${running.target}`;
  const [effect] = underWay(state, "pin", "scan");
  if (effect) return effect.kind === "pin" ? "is being checked out" : "is being scanned";
  if (state.paused) return `is ${paused}`;
  const keys = ["pin", "scan", ...own.map(({ target }) => failureKey({ kind: "build", about: target }))];
  const [failure] = keys.flatMap((key) => state.failures[key] ?? []);
  return failure ? `will try again: ${failure.error}` : "waits for the machine";
}

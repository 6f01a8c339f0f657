import type { EntryKind } from "../../core/entry.ts";
import type { Event } from "../../core/events.ts";
import { attempt } from "../../core/failures.ts";
import { entryOfType, isUnderWay } from "../../core/lookup.ts";
import { whyNothingStarts } from "../../core/steps/moves.ts";
import { type FeatureRules, type Rule, raise, type World } from "../../core/world.ts";
import { runBuilds } from "./builds.ts";
import { type Build, type Release, schemas } from "./events.ts";
import { describe } from "./log.ts";
import { reducers } from "./state.ts";

/** Takes a release through its private targets, the scan, a person's yes and its public targets, in that order. */
const runRelease: Rule = (world) => {
  const { state, profile } = world;
  const { release } = state;
  if (!release || entryOfType(state, "release")) return [];
  const builds = state.builds.filter((build) => build.release === release.name);
  if (isUnderWay(state, "pin", "scan") || builds.some((build) => build.state === "running")) return [];
  if (release.error) return stop(release, release.error);
  if (whyNothingStarts(world)) return [];

  if (!release.pinned) {
    const listed = profile.targets.filter(({ on }) => on === "release");
    const targets = listed.map((target) => ({ name: target.name, public: target.public }));
    return attempt(world, { kind: "pin", sha: release.sha, targets });
  }
  const left = builds.filter((build) => build.state !== "green");
  const unbuilt = left.find((build) => !build.public);
  if (unbuilt) return run(world, release, unbuilt);
  if (!release.findings) return attempt(world, { kind: "scan" });
  if (release.findings.length > 0)
    return stop(release, `the scan found\n${release.findings.map((finding) => `- ${finding}`).join("\n")}`);
  if (!left[0]) return [{ type: "release.finished", name: release.name }];
  if (profile.tracker.dry_run)
    return stop(release, `dry run: would publish it with ${names(left)}. Unset tracker.dry_run to go on.`);
  if (release.approved) return run(world, release, left[0]);
  const built = builds.filter((build) => !build.public);
  const red = state.builds.filter((build) => !build.release && build.sha === release.sha && build.state === "red");
  const warning = red.length > 0 ? ` Failed after the push of this commit: ${names(red)}.` : "";
  const evidence = `${built.length > 0 ? `Built: ${names(built)}. ` : ""}The scan found nothing.${warning}`;
  const question = `Publish the release ${release.name}, at ${release.sha?.slice(0, 10)}?`;
  return ask("approval", `${question} A yes runs: ${names(left)}.\n\n${evidence}`, "publish");
};

export const rules: FeatureRules = {
  ...reducers,
  schemas,
  initial: () => ({ builds: [], release: null, released: [] }),
  last: [runBuilds, runRelease],
  describe,
};

function run(world: World, release: Release, build: Build): Event[] {
  const { sha, failure, log } = build;
  const target = world.profile.targets.find(({ name }) => name === build.target);
  if (target?.public !== build.public) return stop(release, `the profile's target ${build.target} has changed`);
  if (build.state === "red") return stop(release, `its target ${target.name} ${failure}${log ? `\nLog: ${log}` : ""}`);
  return attempt(world, { kind: "build", about: target.name, target, sha, release: release.name });
}

function stop({ name, approved }: Release, why: string): Event[] {
  const how = approved
    ? 'See how much of it went out. "try again" carries on at that target, and repeats none that succeeded.'
    : `Nothing was published. Land a fix, then run \`pipeline release ${name}\` again. "try again" builds and scans the same commit afresh.`;
  return ask("stop", `The release ${name} has stopped: ${why}\n\n${how}`, "try again");
}

function ask(kind: EntryKind, text: string, yes: string): Event[] {
  const choices = [{ label: yes, action: "approve" } as const, { label: "cancel", action: "dismiss" } as const];
  return raise({ type: "release", kind, item: null, text, choices });
}

const names = (builds: Build[]): string => builds.map(({ target }) => target).join(", ");

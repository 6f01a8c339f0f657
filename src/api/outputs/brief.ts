import { writeBrief } from "../../briefs/brief.ts";
import { hasIssue, type Item } from "../../core/item.ts";
import { Refusal } from "../../errors.ts";
import { loadEffects } from "../../features/load.ts";
import { bareGit, gitIn } from "../../git/git.ts";
import type { Mirror } from "../../git/mirror.ts";
import { redact, secretsOf } from "../../profile/keys.ts";
import type { Host } from "../host.ts";

/** What a new writer of an item would be told. It fetches nothing: before the first run, it reads the checkout's HEAD. */
export async function briefOf({ paths, profile, state, tracker }: Host, item: Item): Promise<string> {
  const writing = profile.steps.filter(({ writes }) => writes);
  const step = writing.find(({ name }) => name === item.step) ?? writing[0];
  if (!step) throw new Refusal("The profile has no step that writes, so there is no brief to show.");
  const fetched = item.tree?.base ?? state.branches?.baseSha;
  const git = fetched ? bareGit(paths.mirror) : gitIn(profile.repository);
  const base = fetched ?? (await git.revparse(["HEAD"]));
  const remarks = hasIssue(item) ? ((await tracker.forge?.read(item.id))?.remarks ?? []) : [];
  const hooks = (await loadEffects()).flatMap((feature) => feature.hooks ?? []);
  // A writer's brief only reads from the mirror, and opening it properly would write.
  const brief = await writeBrief(
    { paths, profile, mirror: { git } as Mirror, hooks },
    {
      item,
      step,
      tree: item.tree ?? { base, work: base, change: null },
      assignment: { role: step.role, task: step.name, sha: null, followUp: false, writes: true },
      remarks,
    },
  );
  return redact(brief, secretsOf(profile));
}

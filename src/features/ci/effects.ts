import { keepPolling } from "../../effects/poll.ts";
import { backOff, type EffectTable, type FeatureEffects } from "../../effects/table.ts";
import { remoteTip, send } from "../../git/push.ts";
import { proveWorkflow } from "./doctor.ts";
import { runOnCi } from "./run.ts";
import { baseWatcher } from "./watch.ts";

const table: EffectTable<"ci-remove"> = {
  "ci-remove": {
    inCommand: true,
    // It looks before it removes. A branch that somebody else has pushed to stays.
    recover: "run-again",
    onFailure: backOff,
    async run({ project: { mirror } }, { branch, sha }) {
      const ref = `refs/heads/${branch}`;
      if ((await remoteTip(mirror, ref)) === sha) await send(mirror, [{ ref, from: sha, to: "" }]);
      return null;
    },
  },
};

export const effects: FeatureEffects = {
  table,
  runSuite: runOnCi,
  watch: (context) => keepPolling(context, "reading CI on the base", baseWatcher(context)),
  proofs: (profile, base, mirror): Record<string, () => Promise<string>> =>
    profile.checks.on === "ci" ? { "CI for the train": () => proveWorkflow(profile, base, mirror) } : {},
};

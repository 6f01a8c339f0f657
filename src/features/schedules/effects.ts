import { type EffectTable, type FeatureEffects, noRetry } from "../../effects/table.ts";

const table: EffectTable<"job"> = {
  job: {
    // A command that has begun is followed, and never started again.
    recover: "run-again",
    onFailure: noRetry,
    async run(context, { id, name, run, host, timeout }, signal) {
      const command = { effect: id, window: "jobs", logs: name, run, host, timeout, neverRepeat: true };
      const { failure, endedAt, log } = await context.runCommand(command, signal);
      return { failure, endedAt, log };
    },
  },
};

export const effects: FeatureEffects = { table };

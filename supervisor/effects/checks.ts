import { cleanTree } from "../../src/checks/clean-tree.ts";
import { excerpt } from "../../src/checks/excerpt.ts";
import { runChecks } from "../../src/checks/run-checks.ts";
import type { CheckRun } from "../../src/core/evidence.ts";
import { checkInputs } from "../../src/core/inputs.ts";
import { prerequisites } from "../../src/core/items/dependencies.ts";
import { get } from "../../src/core/lookup.ts";
import { stopItem } from "../../src/effects/table.ts";
import { Refusal } from "../../src/errors.ts";
import { runIn } from "../../src/jail/run.ts";
import { shellFor } from "../../src/jail/shell.ts";
import { capped, limits } from "../../src/limits.ts";
import type { Step } from "../../src/profile/steps.ts";
import { featureRules } from "../../src/rules.ts";
import type { Rows } from "../context.ts";

/** For this long a landed commit's green checks are trusted. After that, the world around it may have changed. */
const recently = 600_000;

export const checkRows: Rows<"check" | "script"> = {
  check: {
    recover: "run-again",
    onFailure: stopItem,
    async run({ project, state }, { item: id, sha, tree, approved }, signal) {
      const item = get(state.items, id);
      const { base, change } = item.tree ?? {};
      if (!base || change?.head !== sha) throw new Refusal(`${sha} is no longer the item's head`);
      const inputs = checkInputs({ profile: project.profile, features: featureRules }, item);
      const isGreen = (run?: CheckRun): boolean => run?.failure === null && run.inputs?.commands === inputs.commands;
      const baseGreen =
        prerequisites(state, item).some(({ checks }) => isGreen(checks[base])) ||
        Object.values(state.items).some(
          ({ landed, checks }) =>
            landed?.sha === base && Date.now() - landed.at < recently && isGreen(checks[landed.head ?? base]),
        );
      return runChecks(project, { item, base, change, tree, inputs, approved, baseGreen }, signal);
    },
  },

  script: {
    recover: "run-again",
    onFailure: stopItem,
    async run(context, effect, signal) {
      const { project, state } = context;
      const item = get(state.items, effect.item);
      const { run = "", timeout, inputs } = project.profile.steps.find(({ name }) => name === effect.step) as Step;
      const setup = await cleanTree(project, effect.tree, item.tree?.change?.head ?? (await context.fetch()), signal);
      if (setup && setup.exitCode !== 0) return { ok: false, output: `Set-up failed:\n\n${excerpt(setup)}` };
      const given = {
        item: item.id,
        title: item.issue.title,
        inputs: Object.fromEntries(inputs.map((name) => [name, item.outputs[name]])),
      };
      const ran = await runIn(shellFor(project, effect.tree, "checks"), run, {
        input: JSON.stringify(given),
        timeout,
        signal,
      });
      signal.throwIfAborted();
      return ran.exitCode === 0
        ? { ok: true, output: capped(ran.output, limits.statement) }
        : { ok: false, output: excerpt(ran) };
    },
  },
};

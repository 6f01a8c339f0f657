import { cleanTree } from "../../src/checks/clean-tree.ts";
import { excerpt } from "../../src/checks/excerpt.ts";
import { runChecks } from "../../src/checks/run-checks.ts";
import { recently } from "../../src/checks/whole.ts";
import type { OpenEffect } from "../../src/core/effects.ts";
import type { CheckRun, Tree } from "../../src/core/evidence.ts";
import { codeBase, codeHead } from "../../src/core/evidence.ts";
import { checkInputs } from "../../src/core/inputs.ts";
import { prerequisites } from "../../src/core/items/dependencies.ts";
import { get, stepOf } from "../../src/core/lookup.ts";
import { withWholeSuite } from "../../src/core/proof.ts";
import { stopItem } from "../../src/effects/table.ts";
import { Refusal } from "../../src/errors.ts";
import { runIn } from "../../src/jail/run.ts";
import { shellFor } from "../../src/jail/shell.ts";
import { capped, limits } from "../../src/limits.ts";
import type { Step } from "../../src/profile/steps.ts";
import { featureRules } from "../../src/rules.ts";
import type { Context, Rows } from "../context.ts";
import { runWholeSuite } from "../whole-suite.ts";

export const checkRows: Rows<"check" | "script"> = {
  check: {
    recover: "run-again",
    onFailure: stopItem,
    async run(context, effect, signal) {
      const { project, state } = context;
      const { item: id, sha, tree, approved } = effect;
      const item = get(state.items, id);
      const { base, change } = item.tree ?? {};
      if (!base || change?.head !== sha) throw new Refusal(`${sha} is no longer the item's head`);
      if (effect.whole) return addWholeSuite(context, effect, signal);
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
      const { run = "", timeout, inputs } = stepOf(project.profile, effect) as Step;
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

async function addWholeSuite(
  context: Context,
  { id, item: itemId, sha, tree }: OpenEffect<"check">,
  signal: AbortSignal,
): Promise<CheckRun> {
  const began = Date.now();
  const item = get(context.state.items, itemId);
  const base = codeBase(item.tree as Tree);
  const run = { id, tree, base, upTo: "tests", items: [item] };
  const whole = await runWholeSuite(context, { ...run, sha: codeHead(item.tree) as string }, signal);
  const onBase =
    whole.part &&
    (await runWholeSuite(context, { ...run, id: `${id}_base`, sha: base, only: whole.failedFiles }, signal));
  return {
    ...withWholeSuite(get(item.checks, sha), whole, Date.now() - began),
    baseRed: Boolean(onBase && onBase.part),
  };
}

import { readFileSync } from "node:fs";
import { cleanTree } from "../../src/checks/clean-tree.ts";
import { excerpt } from "../../src/checks/excerpt.ts";
import { gateName } from "../../src/core/candidate/members.ts";
import { backOff } from "../../src/effects/table.ts";
import { writeWhole } from "../../src/files.ts";
import { chainOn } from "../../src/git/chain.ts";
import { exportCommit } from "../../src/git/export.ts";
import { checkOut } from "../../src/git/trees.ts";
import type { Ran } from "../../src/jail/run.ts";
import type { Part } from "../../src/profile/gate.ts";
import { redact, secretsOf } from "../../src/profile/keys.ts";
import type { Profile } from "../../src/profile/schema.ts";
import type { Context, Rows } from "../context.ts";
import { commandHasBegun } from "../jobs/command.ts";
import { runFiles } from "../jobs/files.ts";
import { jobFolder } from "../jobs/jobs.ts";
import { pushToBase } from "./landing.ts";

/** A name that no part of the profile can have. */
const setUp = "set up";

export const candidateRows: Rows<"chain" | "gate" | "push-chain"> = {
  chain: {
    recover: "run-again",
    onFailure: backOff,
    async run(context, { items }) {
      const { state } = context;
      return chainOn(context.project, await context.fetch(), state, items);
    },
  },

  gate: {
    // It finds the parts that have run, and follows the one that is running.
    recover: "run-again",
    onFailure: backOff,
    async run(context, { id, sha, upTo }, signal) {
      const { profile } = context.project;
      const { log } = runFiles(jobFolder(context, gateName), id);
      const secrets = secretsOf(profile);
      let printed = "";
      for (const [index, part] of partsOf(profile, upTo).entries()) {
        const ran = await runPart(context, { effect: id, part: index, sha }, part, signal);
        if (!ran) continue;
        printed += redact(`--- ${part.name} ---\n${ran.output}\n`, secrets);
        writeWhole(log, printed);
        if (ran.exitCode !== 0)
          return { sha, log, part: part.name, failure: `\`${part.run}\` failed:\n\n${excerpt(ran)}` };
      }
      return { sha, log, part: null, failure: null };
    },
  },

  "push-chain": {
    mustFinish: true,
    // As for one item's push.
    recover: "run-again",
    onFailure: backOff,
    run: async (context, { chain }) => ({ pushed: await pushToBase(context, chain.links, chain.base) }),
  },
};

function partsOf({ checks: { setup, test, rungs, timeout }, gate }: Profile, upTo: string | null): Part[] {
  const own = [...(setup ? [{ name: setUp, run: setup }] : []), { name: "tests", run: test }, ...rungs];
  const parts = [...own.map(({ name, run }) => ({ name, run, timeout })), ...gate.parts];
  return parts.slice(0, parts.findLastIndex(({ name }) => name === upTo) + 1 || undefined);
}

/** A part keeps what those before it built. Set-up that was not needed gives nothing. */
async function runPart(
  context: Context,
  { sha, ...place }: { effect: string; part: number; sha: string },
  { name, run, timeout }: Part,
  signal: AbortSignal,
): Promise<Ran | undefined> {
  const { project } = context;
  const { host } = project.profile.gate;
  const command = { ...place, window: gateName, logs: gateName, run, timeout, host, jail: "checks" as const };
  // Here, set-up is kept from one run to the next, as it is for the checks.
  if (!host && name === setUp)
    return (await commandHasBegun(context, { ...command, part: 1 }, signal))
      ? undefined
      : cleanTree(project, gateName, sha, signal);

  const tree = host ? "gate-copy" : gateName;
  async function prepare(): Promise<void> {
    if (host && place.part === 0) await exportCommit(project, tree, sha);
    else if (!host) await (place.part === 0 ? cleanTree(project, tree, sha, signal) : checkOut(project, tree, sha));
  }
  const { status, timedOut, log } = await context.runCommand(
    { ...command, tree, prepare, variables: { CI: "true" } },
    signal,
  );
  const output = readFileSync(log as string, "utf8").replaceAll("\r\n", "\n");
  return { exitCode: status, timedOut, output, ms: timeout };
}

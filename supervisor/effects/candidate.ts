import { readFileSync } from "node:fs";
import { cleanTree } from "../../src/checks/clean-tree.ts";
import { excerpt } from "../../src/checks/excerpt.ts";
import { type GateRun, gateName } from "../../src/core/candidate.ts";
import { writeWhole } from "../../src/files.ts";
import { chainOn } from "../../src/git/chain.ts";
import { exportCommit } from "../../src/git/export.ts";
import { checkOut } from "../../src/git/trees.ts";
import { type Ran, runIn } from "../../src/jail/run.ts";
import { shellFor } from "../../src/jail/shell.ts";
import type { Part } from "../../src/profile/gate.ts";
import { redact, secretsOf } from "../../src/profile/keys.ts";
import type { Profile } from "../../src/profile/schema.ts";
import type { Context } from "../context.ts";
import { runFiles } from "../schedule/files.ts";
import { copyOn, copyTimeout, outageOn, wasCutOff } from "../schedule/hosts.ts";
import { folderOf, hasBegun, prune, runJob } from "../schedule/jobs.ts";
import { pushClaimed } from "./claims.ts";
import type { Handlers } from "./handler.ts";

type Gating = { context: Context; id: string; sha: string; signal: AbortSignal };
/** Runs the next part. Set-up that was not needed gives nothing. */
type Runner = (part: Part, id: string) => Promise<Ran | undefined>;

/** A name that no part of the profile can have. */
const setUp = "set up";

export const candidateHandlers: Handlers<"chain" | "gate" | "push-chain"> = {
  chain: {
    look: "repeat",
    async run(context, { items }) {
      const { state } = context;
      return chainOn(context.project.mirror, await context.fetch(), state, items);
    },
  },

  gate: {
    // Here it starts again, as a check does. On a host, it finds the parts that have run and the one that is running.
    look: "repeat",
    async run(context, { id, sha, upTo }, signal): Promise<GateRun> {
      const { profile } = context.project;
      const folder = folderOf(context, gateName);
      const gating = { context, id, sha, signal };
      const run = profile.gate.host ? await onHost(gating, profile.gate.host) : inJail(gating);
      const { log } = runFiles(folder, id);
      const secrets = secretsOf(profile);
      let printed = "";
      prune(folder);
      for (const [index, part] of partsOf(profile, upTo).entries()) {
        const ran = await run(part, `${id}_${index}`);
        signal.throwIfAborted();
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
    finishes: true,
    // As for one item's push.
    look: "repeat",
    run: async (context, { chain }) => ({ pushed: await pushClaimed(context, chain.links, chain.base) }),
  },
};

function partsOf({ checks: { setup, test, rungs, timeout }, gate }: Profile, upTo: string | null): Part[] {
  const own = [...(setup ? [{ name: setUp, run: setup }] : []), { name: "tests", run: test }, ...rungs];
  const parts = [...own.map(({ name, run }) => ({ name, run, timeout })), ...gate.parts];
  return parts.slice(0, parts.findLastIndex(({ name }) => name === upTo) + 1 || undefined);
}

/** A part keeps what those before it built, but no change to a tracked file. */
function inJail({ context: { project }, sha, signal }: Gating): Runner {
  let isClean = false;
  return async ({ name, run, timeout }) => {
    const setup = isClean ? await checkOut(project, gateName, sha) : await cleanTree(project, gateName, sha, signal);
    isClean = true;
    if (name === setUp) return setup || undefined;
    return runIn(shellFor(project, gateName, "checks"), run, { timeout, signal });
  };
}

async function onHost({ context, id, sha, signal }: Gating, host: string): Promise<Runner> {
  const tree = "gate-copy";
  const copy = copyOn(host, context.project, tree);
  const place = { window: gateName, folder: folderOf(context, gateName) };
  const sending = { ...place, id: `${id}_send`, argv: copy.send, timeout: copyTimeout };
  if (!(await hasBegun(context, sending, signal))) await exportCommit(context.project, tree, sha);
  const sent = await runJob(context, sending, signal);
  if (sent.failure) throw outageOn(host, sent);
  return async ({ run, timeout }, id) => {
    const argv = copy.run(run, { CI: "true" });
    const result = await runJob(context, { ...place, id, argv, timeout }, signal);
    if (wasCutOff(result)) throw outageOn(host, result);
    const { status, timedOut, log } = result;
    const output = readFileSync(log as string, "utf8").replaceAll("\r\n", "\n");
    return { exitCode: timedOut ? null : status, timedOut, output, ms: timeout };
  };
}

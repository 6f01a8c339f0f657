import { get } from "../../src/core/lookup.ts";
import { gateName } from "../../src/core/train/members.ts";
import { backOff, untilItPasses } from "../../src/effects/table.ts";
import type { Sync } from "../../src/git/chain.ts";
import { chainOn } from "../../src/git/chain.ts";
import type { Rows } from "../context.ts";
import { runWholeSuite } from "../whole-suite.ts";
import { pushToBase } from "./landing.ts";
import { onCurrentBase } from "./trees.ts";

export const trainRows: Rows<"chain" | "gate" | "push-chain"> = {
  chain: {
    inCommand: true,
    recover: "run-again",
    onFailure: untilItPasses,
    async run(context, { items, top }) {
      const { state, project } = context;
      const base = await context.fetch();
      const sync: Sync = (item) => onCurrentBase(context, item, true);
      if (top?.base === base) return chainOn(project, state, top, items, sync);
      const onTrain = top?.links.map(({ item: id, joined }) => ({ id, joined })) ?? [];
      return chainOn(project, state, { base, links: [] }, [...onTrain, ...items], sync);
    },
  },

  gate: {
    inCommand: true,
    // It finds the checks that have passed, and follows a command that outlived the supervisor.
    recover: "run-again",
    onFailure: backOff,
    run(context, { id, sha, upTo, only, base = sha, tree = gateName }, signal) {
      const { items, train } = context.state;
      const links = train.round?.chain?.links ?? [];
      const onTrain = links
        .slice(0, links.findIndex((link) => link.sha === sha) + 1 || 1)
        .map(({ item }) => get(items, item));
      return runWholeSuite(context, { id, sha, upTo, only, base, tree, items: onTrain, withParts: true }, signal);
    },
  },

  "push-chain": {
    inCommand: true,
    mustFinish: true,
    // Pushing a commit that the base already holds changes nothing, and is reported as pushed.
    recover: "run-again",
    onFailure: untilItPasses,
    run: async (context, { chain, inputs }) => ({ pushed: await pushToBase(context, chain.links, chain.base, inputs) }),
  },
};

import { existsSync } from "node:fs";
import { leftOutOf } from "../../core/evidence.ts";
import { hasIssue, type Item } from "../../core/item.ts";
import { subjectOf } from "../../core/items/message.ts";
import { proofLine } from "../../core/proof.ts";
import { isCurrent } from "../../core/steps/review.ts";
import { refusedHosts } from "../../jail/hosts.ts";
import { treeFolders } from "../../jail/tree-folders.ts";
import { logOf } from "../../journal/archive.ts";
import type { Host } from "../host.ts";
import type { Detail } from "../shapes.ts";
import { itemView } from "./item.ts";
import { usageView } from "./spend.ts";

export function detailOf(host: Host, item: Item): Detail {
  const { steps } = host.profile;
  const here =
    item.status === "closed" && item.landed ? steps.length : steps.findIndex(({ name }) => name === item.step);
  const change = item.tree?.change;
  const { work } = treeFolders(host, item.treeName);
  const checks = item.checks[change?.head ?? ""] ?? Object.values(item.checks).at(-1) ?? null;
  return {
    ...itemView(host, item),
    body: item.issue.body,
    steps: steps.map(({ name }, index) => ({ name, state: index < here ? "done" : index === here ? "here" : "ahead" })),
    ...(hasIssue(item) && { subject: subjectOf(item) }),
    summary: item.done?.summary ?? null,
    residue: item.done?.residue ?? null,
    tree: existsSync(work) ? work : null,
    change: item.tree && change ? { ...change, base: item.tree.base } : null,
    leftOut: leftOutOf(item),
    refusedHosts: refusedHosts(host.paths, item.id),
    checks,
    proof: checks && proofLine(checks),
    verdicts: item.verdicts.map((verdict) => ({
      ...verdict,
      seat: verdict.task,
      current: item.landed ? verdict.patch === change?.patch : isCurrent(item, verdict),
    })),
    usage: usageView(Object.values(item.spend)),
    byWorker: Object.entries(item.spend).map(([name, spent]) => ({ name, model: spent.model, ...usageView([spent]) })),
    log: logOf(host, item.id).slice(-50),
  };
}

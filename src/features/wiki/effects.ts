import { get } from "../../core/lookup.ts";
import { type EffectTable, type FeatureEffects, stopItem } from "../../effects/table.ts";
import { Outage, Refusal } from "../../errors.ts";
import { type OutsideFiles, untouchedTree } from "../../project.ts";
import { baseOf, codeOnly, publishWiki, treeWithWiki, withCode } from "./git.ts";
import { hasUnpublishedPages } from "./state.ts";

const table: EffectTable<"wiki"> = {
  wiki: {
    mustFinish: true,
    recover: "run-again",
    onFailure: stopItem,
    async run(context, { item: id }) {
      const { tree, landed } = get(context.state.items, id);
      if (!tree?.wiki || !tree.change) throw new Refusal(`#${id} has no pages to publish`);
      if (!landed) await context.confirmOwnership(id);
      if (!landed && !(await context.confirmEvidence([id])))
        throw new Outage("its issue or the checks have just changed");
      return { sha: await publishWiki(context.project, id, tree.wiki, { base: tree.base, head: tree.change.head }) };
    },
  },
};

const outsideFiles: OutsideFiles = {
  // Many projects ignore the folder into which people clone the wiki.
  folder: ({ wiki }) => (wiki.enabled ? wiki.dir : undefined),
  async startFrom(project, tip, before) {
    const tree = project.profile.wiki.enabled ? await treeWithWiki(project, tip) : untouchedTree(tip);
    if (before?.wiki && before.change && before.wiki.dir !== tree.wiki?.dir)
      throw new Refusal(`its work was done with the wiki in ${before.wiki.dir}/. Set [wiki] back until it has landed.`);
    return tree;
  },
  baseOf,
  withCode,
  codeOnly,
  unpublished: (item) => (hasUnpublishedPages(item) ? "its pages are not on the wiki" : undefined),
};

export const effects: FeatureEffects = { table, hooks: { outsideFiles } };

import type { Item } from "../../core/item.ts";
import { markLanded } from "../../core/items/results.ts";
import { get } from "../../core/lookup.ts";
import type { Reducers } from "../../core/reducers.ts";
import type { Wiki } from "./events.ts";

export const reducers: Reducers = {
  onEffect: {
    wiki: {
      started(state, effect) {
        if (!get(state.items, effect.item).landed) effect.lands = [effect.item];
      },
      done(state, effect, { sha }, at) {
        const item = get(state.items, effect.item);
        item.wikiCommit = sha;
        if (!item.landed) markLanded(state, item.id, { sha, at, head: item.tree?.change?.head, place: "the wiki" });
      },
    },
  },
};

export const inWiki = ({ dir }: Wiki, file: string): boolean => `${file}/`.startsWith(`${dir}/`);

export const hasUnpublishedPages = ({ tree, wikiCommit }: Item): boolean =>
  !wikiCommit && Boolean(tree?.change?.files.some((file) => tree.wiki && inWiki(tree.wiki, file)));

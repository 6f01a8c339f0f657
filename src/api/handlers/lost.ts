import type { Choice, Entry } from "../../core/entry.ts";
import { adoptLostWork, isDealtWith, titleToLandAgain } from "../../core/items/lost.ts";
import { firstStep, itemList } from "../../core/lookup.ts";
import { limits } from "../../limits.ts";
import { fileOnce } from "../../tracker/filing.ts";
import { closeAs, type Host } from "../host.ts";

/** If this is cut short the entry stays, and a second answer finds the issues that the first one filed. */
export async function answerLostWork(host: Host, entry: Entry<"lost-work">, { action }: Choice): Promise<string> {
  const filed = action === "approve" ? await fileAgain(host, entry) : [];
  host.append([
    ...adoptLostWork(host),
    { type: "lost.answered", commits: entry.commits.map(({ item, change }) => ({ item, sha: change.head })) },
  ]);
  const outcome = filed.length > 0 ? `lands again as ${itemList(filed)}` : "left out";
  return closeAs(host, entry, outcome);
}

async function fileAgain(host: Host, { id, commits }: Entry<"lost-work">): Promise<string[]> {
  const step = firstStep(host.profile, "land").name;
  host.append([{ type: "lost.wanted", entry: id, step }]);
  const filed: string[] = [];
  for (const commit of commits.filter(({ item, change }) => !isDealtWith(host.state, item, change.head))) {
    const title = titleToLandAgain(commit).slice(0, limits.title).toWellFormed();
    const lines = [
      `The commit ${commit.change.head} landed for #${commit.item}, and was then lost from the base. Land the same change again.`,
      ...filed.slice(-1).map((before) => `Depends on: #${before}`),
    ];
    filed.push((await fileOnce(host, { title, body: lines.join("\n\n") })).id);
  }
  return filed;
}

import { closeAs, type FeatureCommands, type Host } from "../../api/host.ts";
import { fenced } from "../../briefs/prompts.ts";
import { baseName, itemList } from "../../core/lookup.ts";
import { fileOnce } from "../../tracker/filing.ts";
import type { RedBase } from "./events.ts";
import { revertible } from "./red-base.ts";

export const commands: FeatureCommands = {
  table: {},
  handlers: {},
  answers: {
    // If this is cut short the entry stays, and a second answer finds what the first one filed.
    async "red-ci"(host, entry, { action }) {
      const red = host.state.ci.red as RedBase;
      if (action === "dismiss") {
        host.append([{ type: "ci.ignored", names: [...host.state.ci.ignored, ...red.names] }]);
        return "landings go on";
      }
      const items = action === "approve" ? await fileReverts(host, red) : [await fileFix(host, red)];
      host.append([{ type: "ci.mending", items }]);
      return closeAs(host, entry, items.length > 0 ? `filed as ${itemList(items)}` : "it has been reverted already");
    },
  },
};

async function fileReverts(host: Host, red: RedBase): Promise<string[]> {
  const { fileRevert, openRevertOf } = await import("../../api/handlers/revert.ts");
  return revertible(host.state, red).map((commit) => openRevertOf(host, commit.item)?.id ?? fileRevert(host, commit));
}

async function fileFix(host: Host, { sha, names, logs, commits }: RedBase): Promise<string> {
  const title = `Mend CI on ${baseName(host)}, which is red at ${sha.slice(0, 7)}`;
  const after = commits.length > 0 ? ` It turned red when ${itemList(commits.map(({ item }) => item))} landed.` : "";
  const body = [
    `CI fails on ${sha}.${after}`,
    fenced(logs || names.join("\n")),
    "Acceptance: the cause is mended, so that these checks pass.",
  ].join("\n\n");
  const labels = host.profile.order.bug_labels.slice(0, 1);
  const { id } = await fileOnce(host, { title, body, labels });
  host.append([{ type: "item.picked", item: id }]);
  return id;
}

import { hasIssue, type Item } from "../../core/item.ts";
import { baseName, firstStep } from "../../core/lookup.ts";
import { Refusal } from "../../errors.ts";
import { line } from "../../git/git.ts";
import { revertOn } from "../../git/merges.ts";
import { archivedItem } from "../../journal/archive.ts";
import { type Host, supervisorOf } from "../host.ts";
import { standing } from "./items.ts";

/** Files an item that undoes what another landed, unless that is known to conflict. It lands as any change does. */
export async function revert(host: Host, item: Item): Promise<{ outcome: string }> {
  const { context } = supervisorOf(host);
  const { id, landed, revertedBy } = item;
  if (revertedBy) throw new Refusal(`#${id} has been reverted already, by #${revertedBy}.`);
  if (!landed || item.status !== "closed") throw new Refusal(`Nothing to revert: ${standing(host, item)}.`);
  if (!hasIssue(item) || landed.place) throw new Refusal(`#${id} is no issue's commit on the base. Undo it by hand.`);
  const open = openRevertOf(host, id);
  if (open) throw new Refusal(`#${id} is being reverted already: ${standing(host, open)}.`);

  const { sha } = landed;
  const tip = await context.fetch();
  const subject = await line(context.project.mirror.git(["log", "-1", "--format=%s", sha]));
  const { tree, conflict } = await revertOn(context.project, tip, sha, subject);
  const base = baseName(host);
  if (conflict) {
    const advice = `Revert that work first, or use \`git revert ${sha.slice(0, 10)}\` by hand.`;
    throw new Refusal(`Nothing was reverted: later work on ${base} conflicts with it. ${advice}\n${conflict}`);
  }
  if (!tree.change) throw new Refusal(`Nothing to revert: ${base} no longer has the change of #${id}.`);

  const name = fileRevert(host, { item: id, sha, subject });
  return { outcome: `#${name} is queued. Once it is checked and lands, the issue of #${id} is open but not queued` };
}

export const openRevertOf = ({ state }: Host, id: string): Item | undefined =>
  Object.values(state.items).find(({ reverts, status }) => reverts?.item === id && status !== "closed");

/** Files the item that undoes an item's commit, and gives its id. */
export function fileRevert(
  host: Host,
  { item: of, sha, subject }: { item: string; sha: string; subject: string },
): string {
  const item = freeName(host, `revert-${of}`);
  const { name: step } = firstStep(host.profile, "land");
  host.append([{ type: "revert.filed", item, title: `Revert "${subject}"`, step, of, sha }]);
  return item;
}

function freeName(host: Host, first: string): string {
  for (let count = 1; ; count++) {
    const name = count === 1 ? first : `${first}-${count}`;
    if (!host.state.items[name] && !archivedItem(host, name)) return name;
  }
}

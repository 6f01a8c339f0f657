import type { Detail } from "../api/shapes.ts";
import { cut, type Line, linesOf } from "../views/lines.ts";
import type { Action, Block } from "../views/model.ts";
import { plain, present, textOf } from "../views/parts.ts";
import { indented, sections } from "./table.ts";

/** Blocks as plain text, with each action that is possible as the command line for it. */
export const blocksText = (blocks: Block[]): string =>
  linesOf(blocks, { width: 120, actions: actionLines })
    .map(({ spans }) => textOf(spans).trimEnd())
    .join("\n");

function actionLines(actions: Action[]): Line[] {
  const possible = actions.filter(({ disabled }) => !disabled);
  const width = Math.max(...possible.map(({ label }) => label.length)) + 4;
  return possible.map(({ label, command, input, dialog }) => {
    const words = [command, ...Object.values(input), ...(dialog?.fields ?? []).map(({ name }) => `<${name}>`)];
    return cut({ text: `  ${label}`, width }, plain(`pipeline ${words.join(" ")}`));
  });
}

/** An item's blocks under its title, with the earlier reviews and the paths that a screen has no room for. */
export function itemText({ id, title, status, change, checks, verdicts, tree }: Detail, blocks: Block[]): string {
  const earlier = verdicts
    .filter((one) => one !== verdicts.findLast(({ seat }) => seat === one.seat))
    .flatMap(({ seat, verdict, sha, model, findings }) => [
      `${seat}: ${verdict} for ${sha.slice(0, 10)} by ${model}`,
      ...findings.map((finding) => indented(`- ${finding}`)),
    ]);
  const logs = checks?.rungs.flatMap(({ name, log }) => (log ? `The log of ${name}: ${log}` : [])) ?? [];
  return sections(
    `#${id} ${title} (${status})`,
    change &&
      `Commit ${change.head.slice(0, 10)} on ${change.base.slice(0, 10)}:\n${indented(change.files.join("\n"))}`,
    blocksText(blocks),
    earlier.length > 0 && `Earlier reviews:\n${indented(earlier.join("\n"))}`,
    present(tree && `Its tree: ${tree}`, ...logs).join("\n"),
  );
}

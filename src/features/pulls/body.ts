import { codeHead } from "../../core/evidence.ts";
import type { Item } from "../../core/item.ts";
import { proofLine } from "../../core/proof.ts";
import { marker, withoutMentionsOrKeywords } from "../../forge/text.ts";
import { capped } from "../../limits.ts";

export const titleOf = ({ issue }: Item): string => withoutMentionsOrKeywords(issue.title).slice(0, 250).toWellFormed();

/** It names the issue without a closing keyword: the close step decides whether the issue is finished. */
export const bodyOf = ({ id }: Item, text: string): string =>
  `For #${id}.\n\n${withoutMentionsOrKeywords(text)}\n\n${marker(`pull ${id}`)}`;

export function evidence({ tree, done, checks, verdicts }: Item): string {
  const { head = "", patch } = tree?.change ?? {};
  const rungs = checks[head]?.rungs ?? [];
  const reviews = verdicts.filter((verdict) => verdict.patch === patch);
  return [
    done && `${capped(done.summary, 30_000)}\n\n— coder, ${done.model}`,
    done?.residue && `Left to do: ${capped(done.residue, 10_000)}`,
    `## Evidence for ${codeHead(tree)}`,
    checks[head] && proofLine(checks[head]),
    [
      ...rungs.map(({ name, result, note }) => `- ${name}: ${result}${note ? ` (${capped(note, 300)})` : ""}`),
      ...reviews.map(({ task, verdict, model }) => `- ${task}: ${verdict} (${model})`),
    ].join("\n"),
  ]
    .filter(Boolean)
    .join("\n\n");
}

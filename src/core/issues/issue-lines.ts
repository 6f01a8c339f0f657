import type { Issue } from "../issue.ts";

/** What an issue says about its place in the work, in its fields or in lines of its body. */
export type Declared = { after: string[]; files: string[]; buildOrder: number | null };

export function declaredBy(issue: Issue): Declared {
  const after = [...lineOf(issue, "depends on|blocked by").matchAll(/(?<![\w/])#?0*(\d+)\b/g)].map(
    (match) => match[1] as string,
  );
  const files = lineOf(issue, "files")
    .split(/[\s`]+|,(?![^{]*\})/)
    .filter((word) => /[./*]/.test(word));
  const [stage, step = "0"] = lineOf(issue, "build order").match(/\d+/g) ?? [];
  const buildOrder = stage ? Number(stage) * 1000 + Number(step) : null;
  return { after: [...new Set([...issue.after, ...after])], files: [...issue.files, ...files], buildOrder };
}

/** The rest of every line that starts with a label, whether or not it is bold, a bullet or in capitals. */
export function lineOf({ body }: Issue, label: string): string {
  const lines = new RegExp(
    String.raw`^[ \t>*_+-]{0,8}(?:${label})[*_]{0,2}(?::[*_]{0,2}(?![*/])|:| +(?=#))(.*)`,
    "gim",
  );
  return [...body.matchAll(lines)].map((match) => match[1]).join(" ");
}

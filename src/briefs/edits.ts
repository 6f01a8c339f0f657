import { createPatch } from "diff";
import type { IssueText } from "../core/issue.ts";
import { fenced, paragraphs, prompt } from "./prompts.ts";

/** Tells a coder how its issue has changed. */
export function describeEdit(before: IssueText, after: IssueText): string {
  const [old = "", now = ""] = [before, after].map(
    ({ title, body, amended }) => `${paragraphs(`# ${title}`, body, amended)}\n`,
  );
  const patch = createPatch("issue", old, now, undefined, undefined, { maxEditLength: 500 });
  return paragraphs(
    prompt("notes/edited"),
    patch ? fenced(patch.slice(patch.indexOf("@@")), "diff") : `It now reads:\n\n${fenced(now, "markdown")}`,
  );
}

import { readText } from "../files.ts";
import { packageFile } from "../paths.ts";

/** A Markdown prompt from pi-agent/prompts. */
export const prompt = (name: string): string => readText(packageFile("pi-agent/prompts", `${name}.md`)).trim();

/** Text in a fence that nothing inside it can close. */
export function fenced(text: string, language = "text"): string {
  const longest = (text.match(/`{3,}/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const fence = "`".repeat(longest + 1);
  return `${fence}${language}\n${text.trimEnd()}\n${fence}`;
}

export const paragraphs = (...parts: (string | false | null | undefined)[]): string =>
  parts.filter(Boolean).join("\n\n");

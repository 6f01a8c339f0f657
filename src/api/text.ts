import type * as shapes from "./shapes.ts";

// How figures, times and untrusted text are written, everywhere.

export { costText, dollars } from "../core/usage.ts";

/** Text from users, issues and models, with each control character made visible so that no terminal acts on it. */
export const harmless = (text: string): string =>
  text
    .replaceAll("\r\n", "\n")
    .replaceAll("\t", "    ")
    .replaceAll(/[\0-\x09\x0b-\x1f]/g, (control) => String.fromCodePoint(0x2400 + control.charCodeAt(0)))
    .replaceAll(/[\x7f-\x9f\u2028-\u202e\u2066-\u2069]/g, "\ufffd");

export const oneLine = (text: string): string => harmless(text.trim().split("\n", 1)[0] as string);

export function age(ms: number): string {
  const minutes = Math.floor(ms / 60_000);
  if (minutes < 1) return "now";
  return minutes < 60
    ? `${minutes}m`
    : minutes < 2880
      ? `${Math.floor(minutes / 60)}h`
      : `${Math.floor(minutes / 1440)}d`;
}

export const seconds = (ms: number): string => `${(ms / 1000).toFixed(ms < 10_000 ? 1 : 0)}s`;

export const clock = (at: string): string => new Date(at).toTimeString().slice(0, 5);

export const tokens = (count: number): string =>
  count < 1000 ? String(count) : count < 1e6 ? `${Math.round(count / 1000)}k` : `${(count / 1e6).toFixed(1)}M`;

export const plural = (count: number, noun: string): string => `${count} ${noun}${count === 1 ? "" : "s"}`;

export function cacheHits({ input, cacheRead, cacheWrite }: shapes.Usage): string {
  return `${Math.round((100 * cacheRead) / (input + cacheRead + cacheWrite || 1))}%`;
}

export const numbered = (options: string[]): string =>
  options.map((option, index) => `${index + 1} ${option}`).join("  ");

export const dayAndClock = (at: string): string => `${new Date(at).toDateString().slice(4, 10)} ${clock(at)}`;

export const shortened = (text: string, most: number): string =>
  text.length > most ? `${text.slice(0, most - 1).toWellFormed()}…` : text;

export const indented = (text: string): string => text.trim().replaceAll(/^/gm, "  ");

/** What a program printed, without its colours and cursor movements. */
export const uncoloured = (text: string): string => text.replaceAll(/\x1b\[[\d;?]*[a-z]/gi, "").trimEnd();

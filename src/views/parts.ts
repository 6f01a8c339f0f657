import type { Block, Span, Tone } from "./model.ts";

// Short ways to write spans and blocks.

type Maybe<T> = T | false | null | undefined | "";

export const plain = (text: string): Span => ({ text });
export const toned = (tone: Tone | undefined, text: string): Span => ({ text, tone });
export const dim = (text: string): Span => ({ text, tone: "dim" });
export const bold = (text: string): Span => ({ text, bold: true });
export const code = (text: string): Span => ({ text, code: true });
export const itemLink = (id: string): Span => ({ text: `#${id} `, tone: "dim", item: id, width: 4 });

export const textOf = (spans: Span[]): string => spans.map(({ text, width = 0 }) => text.padEnd(width)).join("");

export const present = <T>(...parts: Maybe<T>[]): T[] => parts.filter(Boolean) as T[];

export const paragraph = (text: Maybe<string>, tone?: Tone): Maybe<Block> =>
  text && { kind: "text", lines: [[{ text, tone }]] };

/** Labels and values. One with no value is left out. */
export const facts = (all: Record<string, Maybe<Span | string>>): Block => ({
  kind: "facts",
  facts: Object.entries(all).flatMap(([label, value]) =>
    value ? { label, value: typeof value === "string" ? plain(value) : value } : [],
  ),
});

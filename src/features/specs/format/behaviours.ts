import { oneSpaced } from "../../../core/issues/titles.ts";
import { type Line, trimmed, unreadLine } from "./lines.ts";

export type Behaviour = { id: string; tag: string; built: boolean; text: string; acceptance: string };

const ID = String.raw`[*_\x60]{0,3}([\p{L}\d](?:[\p{L}\d._/-]{0,98}[\p{L}\d])?):?[*_\x60]{0,3}`;
const TAG = String.raw`[*_\x60]{0,3}\[ ?(\p{L}[\p{L} -]{0,30})\](?!\([^#])[*_\x60]{0,3}`;
const SEPARATOR = "(?: ?[:–—]| -+)";
const TAGGED = new RegExp(`^${ID}${SEPARATOR}? ?${TAG}`, "u");
const TAG_FIRST = new RegExp(`^${TAG} ${ID}(?=[ :–—]|$)`, "u");
const UNTAGGED = new RegExp(`^${ID}(?=[ :–—]|$)`, "u");
const KNOWN_TAG = /[[(](built|ok|done|missing|partial)[\])](?!\([^#])/i;
const ACCEPTANCE =
  /(?<![\p{L}\d`])[*_]{0,3}acceptance(?: criteri(?:a|on)| tests?)?[*_]{0,3}(?: ?[:：–—]| -+ |(?=\n))(?:[*_]{1,3}(?=\s|$))?/iu;

/** Reads the behaviours, and returns the lines that are no part of one. Outside their section they need a tag. */
export function readBehaviours(
  lines: Line[],
  section: Set<Line>,
  unread: string[],
): { behaviours: Behaviour[]; others: Line[] } {
  const entries: Entry[] = [];
  const others: Line[] = [];
  let open: Entry | undefined;
  for (const line of lines) {
    const inside = open && continues(open.line, line);
    const entry = line.code
      ? undefined
      : entryAt(
          line,
          section.has(line),
          !(inside && line.indent > (open?.line.indent ?? 0)) && !(inside && open?.line.heading),
        );
    if (entry) {
      entries.push(entry);
      open = entry;
    } else if (open && inside) open.words.push(line.text);
    else {
      open = undefined;
      others.push(line);
      if (looksLikeOne(line, section.has(line)))
        unread.push(unreadLine(line, "is not a behaviour; write it as: - `ID-1` [MISSING] — text. Acceptance: …"));
    }
  }
  return { behaviours: entries.map(behaviourOf), others };
}

type Entry = { line: Line; id: string; tag: string; words: string[] };

function entryAt(line: Line, inSection: boolean, atTop: boolean): Entry | undefined {
  const { text } = line;
  const tagged = TAGGED.exec(text);
  const tagFirst = TAG_FIRST.exec(text);
  const match = tagged ?? tagFirst ?? UNTAGGED.exec(text);
  if (!match || ACCEPTANCE.exec(text)?.index === 0) return undefined;
  const [, first = "", second = ""] = match;
  const [id, tag] = tagged || !tagFirst ? [first, second] : [second, first];
  const rest = text.slice(match[0].length);
  const idLike = /^[*_`]/.test(text) || /[\d._-]/.test(id);
  const listed = inSection && atTop && Boolean(line.bullet || line.heading);
  const setOff = /^ ?[:–—(]|^ -+ /.test(rest) || /[:]/.test(match[0]);
  const sure = tag
    ? (listed && (idLike || Boolean(tagged))) || (idLike && KNOWN_TAG.test(`[${tag.trim()}]`))
    : listed && !line.heading && (setOff ? idLike || ACCEPTANCE.test(rest) : /\d|\w\.\w/.test(id) && /\p{L}/u.test(id));
  const whole = idLike && (tag || (inSection && setOff)) && ACCEPTANCE.test(rest);
  if (!sure && !whole) return undefined;
  if (tag) return { line, id, tag, words: [rest] };
  return { line, id, tag: KNOWN_TAG.exec(rest)?.[1] ?? "", words: [rest.replace(KNOWN_TAG, "")] };
}

function continues(first: Line, line: Line): boolean {
  if (ACCEPTANCE.exec(`${line.text}\n`)?.index === 0) return !line.heading || first.heading > 0;
  if (line.heading) return false;
  return first.heading > 0 || line.code || line.indent > first.indent || !(line.bullet || line.afterBlank);
}

function looksLikeOne(line: Line, inSection: boolean): boolean {
  if (line.code || line.heading) return false;
  if (inSection) return Boolean(line.bullet) || line.text.startsWith("|") || ACCEPTANCE.test(line.text);
  return Boolean(line.bullet) && KNOWN_TAG.test(line.text) && ACCEPTANCE.test(line.text);
}

function behaviourOf({ id, tag, words }: Entry): Behaviour {
  const all = words.join("\n");
  // The text itself may speak of "acceptance:" in the middle of a sentence.
  const labels = [...all.matchAll(new RegExp(ACCEPTANCE, "giu"))];
  const label =
    labels.find(({ index }) => !/^\p{L} a/u.test(all.slice(Math.max(0, index - 2), index + 1))) ?? labels[0];
  const text = all.slice(0, label?.index).replace(/^[*_]* ?\(#\d+\)|^[*_]+(?= )/, "");
  const acceptance = label ? all.slice(label.index + label[0].length) : "";
  const name = tag.trim().toUpperCase();
  return {
    id,
    tag: name,
    built: ["BUILT", "OK", "DONE"].includes(name),
    text: trimmed(text.replaceAll(/\s+/g, " "), " :–—").replace(/^-+ | -+$/g, ""),
    acceptance: oneSpaced(acceptance),
  };
}

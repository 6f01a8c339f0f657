/** An issue that a text names. `repo` is `owner/name` in lower case, if the text says where it is. */
export type Reference = { id: string; repo?: string };

const qualified = [
  String.raw`https?://[^\s/]{1,100}/(?:[\w.-]{1,100}/){0,3}?([\w.-]{1,100}/[\w.-]{1,100})/(?:issues|pulls?)/(\d+)\S*`,
  String.raw`(?<![\w./-])([\w.-]{1,100}/[\w.-]{1,100})#(\d+)`,
];
const reference = new RegExp(
  String.raw`${qualified.join("|")}|https?://\S+|(?:(?<![\p{L}&])#|\bGH-|\bissue )(\d+)\b`,
  "giu",
);
/** What follows one of these words is no longer a prerequisite. */
const aside = /\b(?:see|cf|related|relates|blocks|unblocks|not|unlike|fixes|closes|part of)\b/i;

export const saysNothing = (text: string): boolean =>
  /^[\s*_(]{0,4}(?:(?:none|nothing|nil|null|n\/a|tbd|no (?:response|dependenc\w+|blockers?|other))\b|(?:none|no|[-–—~?])[*_.)]{0,3}(?:$|[,;]| \())/i.test(
    text,
  );

/** The issues that one entry of a list of prerequisites names, without those that are struck out or only mentioned. */
export function referencesIn(entry: string): Reference[] {
  if (saysNothing(entry)) return [];
  const text = entry
    .replaceAll(/~~[^~]*~~/g, "")
    .replaceAll(/(?<![\w#-])#?(\d{1,9})(?:-|–|\.\.)#?(\d{1,9})(?![\w-])/g, range);
  const outside = text.replaceAll(/(?<!\])\([^()]*\)/g, " ");
  const found = named(outside);
  return found.length > 0 ? found : named(text.replaceAll(/\((?:see|cf|related)\b[^()]*\)/gi, " "));
}

function named(text: string): Reference[] {
  // A number with no # counts only in a list of numbers, so that "Node 22" is no issue.
  const [list = ""] =
    /^(?:[\s#,;&+/|*_`"'[\]·]|\d+(?:[-_][\w-]{1,100}\.md|\.md)?\b(?!\.\d|-\d)|and\b|then\b|issues?\b)*/i.exec(text) ??
    [];
  const isWhole = /^(?:$|[.:–—-])/.test(text.slice(list.length));
  const numbers = isWhole ? [...list.matchAll(/(?<![\w-])_?(\d+)/g)].map(([, id = ""]) => ({ id: plainId(id) })) : [];
  const found: Reference[] = numbers;
  let end = isWhole ? list.length : 0;
  for (const { 0: all, 1: atUrl, 2: inUrl, 3: repo = atUrl, 4: id = inUrl, 5: plain = id, index } of text.matchAll(
    reference,
  )) {
    if (!plain || index < end) continue;
    if (found.length > 0 && aside.test(text.slice(end, index))) break;
    found.push({ id: plainId(plain), ...(repo && { repo: repo.toLowerCase() }) });
    end = index + all.length;
  }
  return found;
}

function range(all: string, from: string, to: string): string {
  const length = Number(to) - Number(from) + 1;
  return length > 1 && length <= 20 ? Array.from({ length }, (_, step) => `#${Number(from) + step}`).join(" ") : all;
}

/** `#007` and `7` are one issue. */
export const plainId = (id: string): string => id.replace(/^#?0*(?=\d)/, "");

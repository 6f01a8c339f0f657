/** An issue that a text names. `repo` is `owner/name` in lower case, if the text says where it is. */
export type Reference = { id: string; repo?: string };

const qualified = [
  String.raw`https?://[^\s/]{1,100}/(?:[\w.-]{1,100}/){0,3}?([\w.-]{1,100}/[\w.-]{1,100})/(?:issues|pulls?)/(\d+)\S*`,
  String.raw`(?<![\w./-])([\w.-]{1,100}/[\w.-]{1,100})#(\d+)`,
];
const reference = new RegExp(
  String.raw`${qualified.join("|")}|https?://\S+|(?:(?<![\p{L}&])#|\bGH-|\bissue |\]\((?:\./)?(?=\d+(?:[-_][\w-]{1,100})?\.md\)))(\d+)(?![^\W_])`,
  "giu",
);
/** After one of these words, a text names issues that wait for this one, or are only related to it. */
export const otherRelation =
  /\b(?:(?:un)?blocks|blocking(?! issue| on)|relate[ds]|(?:required|needed) (?:by|for)|part of|parent|follow-?up|duplicate|independent|unlike|no longer|not(?! (?:\w+ )?yet))\b|n['’]t\b(?! (?:\w+ )?yet)/i;
/** These end a list too, but may also lead up to its first issue. */
const aside = /\b(?:see|cf|compare)\b|\b(?:fixes|closes):? $/i;

export const saysNothing = (text: string): boolean =>
  /^[\s*_(]{0,4}(?:(?:none|nothing|nil|null|n\/a|tbd|no (?:\w+ )?(?:response|dependenc\w+|blockers?|other|longer))\b|(?:none|no|[-–—~?])[*_.)]{0,3}(?:$|[,;]| \())/i.test(
    text,
  );

/** The issues that one entry of a list of prerequisites names, without those that are struck out or only mentioned. */
export function referencesIn(entry: string): Reference[] {
  if (saysNothing(entry)) return [];
  const text = entry
    .replaceAll(/~~[^~]*~~|~#[^~]{1,200}~/g, "")
    .replaceAll(/\((#\d{1,9})\)/g, "$1")
    .replaceAll(/(?<![\w#-])(#?)(\d{1,9})(?:(?:-|–|\.\.)#?| (?:to|through|–) #)(\d{1,9})(?![\w-])/g, range);
  const outside = text.replaceAll(/(?<!\])\([^()]*\)/g, " ");
  const found = named(outside);
  return found.length > 0 ? found : named(text.replaceAll(/\((?:see|cf|related)\b[^()]*\)/gi, " "));
}

function named(text: string): Reference[] {
  // A number with no # counts only in a list of numbers, so that "Node 22" is no issue.
  const [list = ""] =
    /^(?:[\s#,;&+/|*_`"'[\]·]|\d+(?:[-_][\w-]{1,100}\.md|\.md)?\b(?!\.\d|-\d)|and\b|then\b|issues?\b)*/i.exec(text) ??
    [];
  // A table may number its rows.
  const isWhole = /^(?:$|[.:–—-])/.test(text.slice(list.length)) && !(text.startsWith("|") && text.includes("#"));
  const numbers = isWhole ? [...list.matchAll(/(?<![\w-])_?(\d+)/g)].map(([, id = ""]) => ({ id: plainId(id) })) : [];
  const found: Reference[] = numbers;
  let end = isWhole ? list.length : 0;
  for (const { 0: all, 1: atUrl, 2: inUrl, 3: repo = atUrl, 4: id = inUrl, 5: plain = id, index } of text.matchAll(
    reference,
  )) {
    if (!plain || index < end) continue;
    const before = text.slice(end, index);
    if (otherRelation.test(before) || (found.length > 0 && aside.test(before))) break;
    found.push({ id: plainId(plain), ...(repo && { repo: repo.toLowerCase() }) });
    end = index + all.length;
  }
  return found;
}

function range(all: string, mark: string, from: string, to: string): string {
  const length = Number(to) - Number(from) + 1;
  return length > 1 && length <= 20
    ? Array.from({ length }, (_, step) => `${mark}${Number(from) + step}`).join(" ")
    : all;
}

/** `#007` and `7` are one issue. */
export const plainId = (id: string): string => id.replace(/^#?0*(?=\d)/, "");

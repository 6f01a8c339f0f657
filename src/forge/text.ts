const joiner = "\u2060";
const reference = String.raw`(?:[\w.-]{1,100}\/[\w.-]{1,100})?[#!]\d|GH-\d|\[?<?https?:\/\/\S{1,400}\/(?:issues|pulls?)\/\d`;
const closing = new RegExp(String.raw`\b(clos|fi|resol)(e[sd]?|x(?:e[sd])?|ve[sd]?)(?=[\s:*_]*(?:${reference}))`, "gi");

/** Text that reads the same, but pings nobody, closes no issue and cannot pass for one of our markers. */
export const withoutMentionsOrKeywords = (text: string): string =>
  withoutMarkers(text)
    .replaceAll(/(?<![a-z\d])(@|&#0*64;|&#x0*40;|&commat;)(?=[a-z\d])/gi, `$1${joiner}`)
    .replaceAll(closing, `$1${joiner}$2`);

/** Breaks anything in a text that could pass for one of our markers. */
export const withoutMarkers = (text: string): string => text.replaceAll("<!-- pipeline:", "<!-- pipeline :");

/** An HTML comment added to what we write, so that a retry can tell that the first try took effect. */
export const marker = (key: string): string => `<!-- pipeline:${key} -->`;

/** The key of a text's marker, if the pipeline wrote it. The author does not show that: a person may share the account. */
export const markerKey = (text: string): string | undefined => /^<!-- pipeline:(.*) -->\s*$/m.exec(text)?.[1];

export const unmarked = (text: string): string => text.replaceAll(/^<!-- pipeline:.* -->\s*$/gm, "").trim();

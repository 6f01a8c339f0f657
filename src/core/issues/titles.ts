export const oneSpaced = (text: string): string => text.replaceAll(/\s+/g, " ").trim();

/** What two titles have in common if they are the same but for case and punctuation. */
export const titleKey = (title: string): string =>
  title
    .toLowerCase()
    .replaceAll(/[^\p{L}\p{N}]+/gu, " ")
    .trim();

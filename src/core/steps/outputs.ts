/** What a step returned, as Markdown: a heading for each field, and a bullet for each entry of a list. */
export function showOutput(value: unknown): string {
  const inline = (entry: unknown): string => (typeof entry === "string" ? entry : JSON.stringify(entry));
  if (Array.isArray(value)) return value.map((entry) => `- ${inline(entry)}`).join("\n") || "None.";
  if (typeof value !== "object" || value === null) return inline(value ?? "");
  return (
    Object.entries(value)
      .map(([key, inner]) => `### ${key.replaceAll("_", " ")}\n\n${showOutput(inner)}`)
      .join("\n\n") || "None."
  );
}

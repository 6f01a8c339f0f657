import * as z from "zod";
// Importing this through `z.core` would bundle all of zod, with its error messages in every language.
import { toDotPath } from "zod/v4/core";
import { Mistake } from "../errors.ts";

type Shape = z.core.JSONSchema.JSONSchema;

/** Parses what a person wrote. Keys and fixed words may be in any case. Each mistake names the file and the key. */
export function parseWritten<Schema extends z.ZodType>(file: string, schema: Schema, data: unknown): z.output<Schema> {
  // Most files are right as written. Compiling a parser, or working out the shape, costs more than the one parse.
  const asWritten = schema.safeParse(data, { jitless: true });
  if (asWritten.success) return asWritten.data;
  const shape = shapeOf(schema);
  const result = schema.safeParse(inLowerCase(data, shape, file), { reportInput: true });
  if (result.success) return result.data;
  const problems = result.error.issues.flatMap((issue) => explain(issue, shape));
  throw mistakesIn(file, problems);
}

export const mistakesIn = (file: string, problems: string[]): Mistake =>
  new Mistake(problems.map((problem) => `${file}: ${problem}`).join("\n"));

export const shapeOf = (schema: z.ZodType): Shape => z.toJSONSchema(schema, { io: "input", unrepresentable: "any" });

function child(shape: Shape | undefined, key: PropertyKey): Shape | undefined {
  const found =
    typeof key === "number" ? shape?.items : (shape?.properties?.[String(key)] ?? shape?.additionalProperties);
  return typeof found === "object" ? (found as Shape) : undefined;
}

function inLowerCase(value: unknown, shape: Shape | undefined, file: string): unknown {
  if (typeof value === "string") return shape?.enum?.includes(value.toLowerCase()) ? value.toLowerCase() : value;
  if (Array.isArray(value)) return value.map((entry) => inLowerCase(entry, child(shape, 0), file));
  if (shape?.type !== "object" || typeof value !== "object" || value === null) return value;
  const folds = shape.properties || (shape.propertyNames as Shape | undefined)?.pattern?.startsWith("^[a-z]");
  const folded = new Map<string, unknown>();
  for (const [written, entry] of Object.entries(value)) {
    const key = folds ? written.toLowerCase() : written;
    if (folded.has(key)) throw mistakesIn(file, [`${key}: is set twice, in different letter case`]);
    folded.set(key, inLowerCase(entry, child(shape, key), file));
  }
  return Object.fromEntries(folded);
}

function explain(issue: z.core.$ZodIssue, root: Shape): string[] {
  const key = toDotPath(issue.path);
  const shape = issue.path.reduce(child, root);
  if (issue.code === "unrecognized_keys") {
    const known = Object.keys(shape?.properties ?? {});
    return issue.keys.map((unknown) => {
      const guess = nearest(unknown, known) ?? elsewhere(unknown, root);
      const hint = guess ? `did you mean "${guess}"?` : `expected one of ${known.join(", ")}`;
      return `${toDotPath([...issue.path, unknown])}: unknown key; ${hint}`;
    });
  }
  if (issue.input === undefined) {
    const needed = shape?.required?.map((inner) => `${key}.${inner}`).join(", ");
    return [`${needed || key}: is missing; expected ${needed ? "a value" : words(shape?.type ?? "a value")}`];
  }
  const expected =
    issue.code === "invalid_type" && issue.message.startsWith("Invalid")
      ? `expected ${words(issue.expected)}`
      : issue.message;
  return [
    `${key}: ${expected.replace(/^(Invalid option|Invalid input|Too \w+): /, "")}, but found ${JSON.stringify(issue.input)}`,
  ];
}

const tomlWords: Record<string, string> = {
  string: "a string",
  number: "a number",
  int: "a whole number",
  boolean: "true or false",
  array: "a list",
  object: "a table",
  record: "a table",
};
const words = (type: unknown): string => tomlWords[String(type)] ?? String(type);

/** The table that a misplaced key belongs in. */
function elsewhere(key: string, root: Shape): string | undefined {
  const table = Object.keys(root.properties ?? {}).find((name) => child(root, name)?.properties?.[key]);
  return table && `${table}.${key}`;
}

/** The known word that a typo is closest to, if any is close. */
function nearest(word: string, known: string[]): string | undefined {
  const scored = known.map((other) => ({ other, score: other.startsWith(word) ? 1 : distance(word, other) }));
  const best = scored.sort((a, b) => a.score - b.score)[0];
  return best && best.score <= Math.max(2, word.length / 3) ? best.other : undefined;
}

/** How many characters must be added, dropped or changed to turn one word into the other. */
export function distance(a: string, b: string): number {
  let row = Array.from({ length: b.length + 1 }, (_, index) => index);
  for (let i = 0; i < a.length; i++) {
    const above = (j: number): number => row[j] as number;
    const next = [i + 1];
    for (let j = 0; j < b.length; j++) {
      next.push(Math.min(above(j + 1) + 1, (next[j] as number) + 1, above(j) + (a[i] === b[j] ? 0 : 1)));
    }
    row = next;
  }
  return row[b.length] as number;
}

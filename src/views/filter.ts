import type { Row } from "./model.ts";
import { textOf } from "./parts.ts";

/** The rows that hold some text, in any letter case. */
export function filtered(rows: Row[], filter: string): Row[] {
  const matches = ({ name, state, keywords = "" }: Row): boolean =>
    `${textOf(name)} ${state?.text ?? ""} ${keywords}`.toLowerCase().includes(filter.toLowerCase());
  return filter ? rows.filter(matches) : rows;
}

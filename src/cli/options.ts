import { Mistake } from "../errors.ts";
import { limits } from "../limits.ts";
import type { Printed } from "../views/model.ts";
import { print } from "./print.ts";

export type Json = { json?: boolean };
export const jsonFlag = ["--json", "print JSON"] as const;

export const printJson = (output: unknown): void => void process.stdout.write(`${JSON.stringify(output, null, 2)}\n`);

/** Prints an output as text or, with `--json`, as it is. */
export function show<Output>(output: Output, { json }: Json, view: (output: Output) => string | Printed): void {
  if (json) printJson(output);
  else print(view(output));
}

/** An argument's text, which for `-` is standard input. */
export async function textOf(argument: string): Promise<string> {
  if (argument !== "-") return argument;
  const parts: Buffer[] = [];
  let size = 0;
  for await (const part of process.stdin as AsyncIterable<Buffer>) {
    size += part.length;
    if (size > limits.message) throw new Mistake(`Standard input is larger than the limit of ${limits.message} bytes.`);
    parts.push(part);
  }
  return new TextDecoder().decode(Buffer.concat(parts));
}

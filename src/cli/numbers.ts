import { InvalidArgumentError } from "commander";

export function aNumber(text: string): number {
  if (!/^\$?\d+(\.\d+)?$/.test(text)) throw new InvalidArgumentError("Expected a number.");
  return Number(text.replace("$", ""));
}

export function aCount(text: string): number {
  if (!/^[1-9]\d*$/.test(text)) throw new InvalidArgumentError("Expected a whole number, such as 10.");
  return Number(text);
}

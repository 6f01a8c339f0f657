import { runIn } from "../../jail/run.ts";
import { shellFor } from "../../jail/shell.ts";
import type { CheckContext } from "../one-check.ts";

const mostBytes = 64 * 2 ** 20;

/**
 * Reads files that a worker's code may have written, then deletes the folder `spent`. In the jail, a link leads
 * nowhere that the worker could not go. A file that is missing, or past the limit on their total size, reads as empty.
 */
export async function readInJail(
  { project, tree, signal }: CheckContext,
  files: string[],
  spent = "",
): Promise<string[]> {
  const script = `while IFS= read -r -d '' file; do [ ! -f "$file" ] || tr -d '\\000' < "$file"; printf '\\0'; done | head -c ${mostBytes}
    [ -z "$1" ] || rm -rf -- "$1"`;
  const chunks: Buffer[] = [];
  await runIn(shellFor(project, tree, "git"), script, {
    args: [spent],
    input: files.map((file) => `${file}\0`).join(""),
    stdout: (data) => chunks.push(data),
    timeout: 60_000,
    signal,
  });
  const texts = Buffer.concat(chunks).toString().split("\0");
  return files.map((_, index) => texts[index] ?? "");
}

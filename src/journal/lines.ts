import { closeSync, openSync, readSync } from "node:fs";
import { hasCode, Refusal } from "../errors.ts";
import { limits } from "../limits.ts";

const chunk = Buffer.allocUnsafe(1 << 18);

/**
 * The whole lines of a growing file from a byte offset, each with the offset after it. Only LF ends a line, and an
 * unfinished one is left for the next read, so an append that stops inside a character does no harm.
 */
export function* linesFrom(file: string, offset: number): Generator<{ line: string; end: number }> {
  let fd: number;
  try {
    fd = openSync(file, "r");
  } catch (error) {
    if (hasCode(error, "ENOENT")) return;
    throw error;
  }
  try {
    let parts: Buffer[] = [];
    let lineStart = offset;
    for (let position = offset; ; ) {
      const bytes = Buffer.from(chunk.subarray(0, readSync(fd, chunk, 0, chunk.length, position)));
      if (bytes.length === 0) return;
      let from = 0;
      for (let at = bytes.indexOf(10); at !== -1; at = bytes.indexOf(10, from)) {
        const line =
          parts.length > 0
            ? Buffer.concat([...parts, bytes.subarray(from, at)]).toString()
            : bytes.toString("utf8", from, at);
        parts = [];
        from = at + 1;
        lineStart = position + from;
        yield { line, end: lineStart };
      }
      parts.push(bytes.subarray(from));
      position += bytes.length;
      if (position - lineStart > limits.logLine)
        throw new Refusal(`${file} has a line longer than the limit of ${limits.logLine} bytes`);
    }
  } finally {
    closeSync(fd);
  }
}

/** The entries of an agent's log. A line that is not JSON is read as an empty entry. */
export function* entriesFrom(file: string, offset: number): Generator<{ entry: object; end: number }> {
  for (const { line, end } of linesFrom(file, offset)) {
    let entry = {};
    try {
      entry = Object(JSON.parse(line));
    } catch {
      // A killed agent can leave a torn line.
    }
    yield { entry, end };
  }
}

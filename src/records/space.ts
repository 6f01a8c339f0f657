import { existsSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import type { Paths } from "../paths.ts";

const parts = {
  trees: "trees",
  "set-ups": "setups",
  mirror: "mirror.git",
  conversations: "workers",
  logs: "logs",
  "logs of jobs": "jobs",
  journal: "journal.jsonl",
  archive: "archive.sqlite",
  snapshot: "snapshot",
};

export type Space = { name: string; path: string; bytes: number };

/** What takes the space in the state folder, largest first. */
export async function spaceIn({ state }: Paths): Promise<Space[]> {
  const sizes = Object.entries(parts)
    .map(([name, file]) => ({ name, path: join(state, file) }))
    .filter(({ path }) => existsSync(path))
    .map(async (part) => {
      // A file that goes away meanwhile makes du fail, but it still prints its total.
      const { stdout } = await execa("du", ["-sk", part.path], { reject: false });
      return { ...part, bytes: 1024 * (Number.parseInt(stdout, 10) || 0) };
    });
  return (await Promise.all(sizes)).sort((a, b) => b.bytes - a.bytes);
}

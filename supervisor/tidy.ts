import { needsRepack, repack } from "../src/git/repack.ts";
import { compressOldRecords } from "../src/records/old.ts";
import type { Context } from "./context.ts";

const tidyEvery = 600_000;

/** Now and then, compresses the records of newly archived items and repacks the mirror. Gives the way to stop. */
export function keepTidy(context: Context): () => void {
  const { paths } = context.project;
  const abort = new AbortController();
  let compressedAt: string | null = null;

  async function compress(): Promise<void> {
    const { mark } = context.state.archive;
    if (mark === compressedAt) return;
    await compressOldRecords(paths, () => context.state, abort.signal);
    compressedAt = mark;
  }
  async function repackIfQuiet(): Promise<void> {
    const isQuiet = Object.keys(context.state.effects).length === 0;
    if (isQuiet && (await needsRepack(paths.mirror))) await repack(paths.mirror, abort.signal);
  }
  const timer = setInterval(() => {
    void context.inBackground("compressing old records", compress);
    void context.inBackground("repacking the mirror", repackIfQuiet);
  }, tidyEvery);
  return () => {
    clearInterval(timer);
    abort.abort();
  };
}

import { once } from "node:events";
import type { Stats } from "node:fs";
import type { FSWatcher } from "chokidar";
import { messageOf } from "../errors.ts";
import { identityOf } from "../files.ts";

const pollInterval = 500;

/** `failure` says why changes may be missed, such as that the system allows no more watches. */
export type FolderWatch = { failure(): string | undefined; stop(): Promise<void> };

/** Watches the files of a folder that may itself be removed, made or replaced. */
export async function watchFolder(
  folder: string,
  changed: () => unknown,
  ignored: (file: string, stats?: Stats) => boolean,
): Promise<FolderWatch> {
  const { watch } = await import("chokidar");
  let watcher: FSWatcher | undefined;
  let watched: string | undefined;
  let failure: string | undefined;
  const forget = (): void => void (watched = undefined);
  const failed = (error: unknown): void => {
    failure = (error as NodeJS.ErrnoException).code ?? messageOf(error);
    forget();
  };

  async function watchAgain(): Promise<void> {
    await watcher?.close();
    watcher = undefined;
    watched = identityOf(folder);
    if (watched === "none") return;
    // An editor may write a file in pieces, and half an issue must not start.
    const awaitWriteFinish = { stabilityThreshold: 100, pollInterval: 25 };
    watcher = watch(folder, { depth: 0, ignoreInitial: true, ignored, awaitWriteFinish });
    watcher.on("all", changed).on("unlinkDir", forget).on("error", failed);
    await once(watcher, "ready", { signal: AbortSignal.timeout(30_000) });
    failure = undefined;
  }

  // Chokidar first looks at every file, which nothing need wait for. What changes meanwhile is read afterwards.
  let renewal: Promise<unknown> | undefined;
  function renew(): void {
    if (renewal || identityOf(folder) === watched) return;
    renewal = watchAgain()
      .catch(failed)
      .then(changed)
      .finally(() => (renewal = undefined));
  }
  renew();
  // A watcher ends with its folder, and does not see another take that name.
  const timer = setInterval(renew, pollInterval);
  return {
    failure: () => failure,
    async stop() {
      clearInterval(timer);
      await renewal;
      await watcher?.close();
    },
  };
}

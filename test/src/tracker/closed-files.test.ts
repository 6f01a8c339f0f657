import { expect, onTestFinished, test, vi } from "vitest";
import { emptyState } from "../../../src/rules.ts";
import { localTracker } from "../../../src/tracker/local.ts";
import { noteMarker } from "../../../src/tracker/markdown.ts";
import { scratchFolder, writeFiles } from "../../support/project.ts";

test("a closed issue with no item is read once, and is seen when it is opened again", async () => {
  vi.stubEnv("XDG_CACHE_HOME", scratchFolder());
  onTestFinished(() => void vi.unstubAllEnvs());
  const folder = scratchFolder();
  for (let id = 1; id <= 100; id++) writeFiles(folder, { [`${id}.md`]: `# Old\n\n${noteMarker("done", true)}\n` });
  expect((await localTracker(folder).list(emptyState())).issues).toHaveLength(100);

  const tracker = localTracker(folder);
  const changed = vi.fn();
  onTestFinished(await tracker.watch(changed));
  expect((await tracker.list(emptyState())).issues).toEqual([]);
  await expect.poll(() => changed).toHaveBeenCalled();
  changed.mockClear();
  writeFiles(folder, { "7.md": "# Old\n" });
  await expect.poll(() => changed).toHaveBeenCalled();
  expect((await tracker.list(emptyState())).issues).toMatchObject([{ id: "7", open: true }]);
});

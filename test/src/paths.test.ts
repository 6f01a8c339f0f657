import { renameSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { findPaths } from "../../src/paths.ts";
import { scratchFolder, writeFiles } from "../support/project.ts";

test("a running supervisor is found by its profile's old name and its new one", () => {
  const root = scratchFolder();
  onTestFinished(() => void vi.unstubAllEnvs());
  vi.stubEnv("PIPELINE_STATE_DIR", undefined);
  vi.stubEnv("XDG_STATE_HOME", root);
  writeFiles(root, { "a/old.toml": "" });
  const [old, renamed] = [join(root, "a/old.toml"), join(root, "a/new.toml")];
  const { state, socket } = findPaths(old);
  writeFiles(state, { "started-with.json": JSON.stringify({ root: dirname(old), file: old, pid: process.pid }) });
  renameSync(old, renamed);
  expect(() => findPaths(old)).toThrow("There is no profile");
  expect(findPaths(renamed).state).not.toBe(state);

  writeFiles(dirname(socket), { [basename(socket)]: "" });
  expect([old, renamed].map((file) => findPaths(file).state)).toEqual([state, state]);
});

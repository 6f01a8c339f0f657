import { profileSchema } from "../../../src/profile/schema.ts";
import { scratchFolder, writeFiles } from "../project.ts";

/** Enough of a profile to reach a stand-in server from the test's own process. */
export function profileFor({ repo, url, token }, more = {}) {
  const root = scratchFolder();
  if (token) writeFiles(root, { token });
  const tracker = { kind: "github", repo, api_url: url, token_file: token && "token", ...more };
  return {
    ...profileSchema.parse({ tracker, checks: { test: "true" }, roles: {} }),
    root,
    repository: root,
    workdir: ".",
  };
}

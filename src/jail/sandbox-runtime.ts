import { existsSync, realpathSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname } from "node:path";
import { fileURLToPath } from "node:url";
import { type Jail, pathFolders } from "./jail.ts";
import { sandboxLibrary } from "./launch.ts";

/** sandbox-runtime allows reads by default, so every folder that holds personal or temporary files is denied. */
const personal = ["/home", "/Users", "/root", "/Volumes", "/mnt", "/media", "/tmp", "/var/tmp", "/run/user"];

export const sandboxRuntime: Jail = {
  fix: "Reinstall pipeline with its dependencies. On Linux, also install the packages bubblewrap, socat and ripgrep.",
  launch({ writable, readable, hidden }) {
    const library = sandboxLibrary();
    const real = (paths: string[]): string[] =>
      paths.filter((path) => existsSync(path)).map((path) => realpathSync(path));
    const denied = real(hidden);
    // The library's own folder must be readable, since it runs a helper inside the sandbox.
    const shown = [dirname(dirname(fileURLToPath(library))), ...readable, ...writable].filter((path) =>
      existsSync(path),
    );
    const literal = (paths: string[]): object[] => [...new Set(paths)].map((path) => ({ path, literal: true }));
    const allowed = (paths: string[]): object[] =>
      literal(paths.filter((path) => !denied.includes(realpathSync(path))));
    const filesystem = {
      denyRead: literal([...real([...personal, tmpdir()]), ...denied]),
      allowRead: allowed([...real(shown), ...shown]),
      allowWrite: allowed(real(writable)),
      // Its default temporary folder is shared by every sandbox on the machine.
      denyWrite: literal(real(["/tmp/claude"])),
      allowGitConfig: true,
    };
    return { library, filesystem, path: pathFolders().join(":") };
  },
};

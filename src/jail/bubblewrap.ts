import { existsSync, realpathSync, statSync } from "node:fs";
import { findProgram, isWithin, type Jail, type Policy, systemFolders } from "./jail.ts";

type Mount = { path: string; kind: "readable" | "writable" | "hidden" | "private" };

export const bubblewrap: Jail = {
  fix: "Install the package bubblewrap, and allow it user namespaces: on Ubuntu 24.04 or later with an AppArmor profile for bwrap, in Docker with `--security-opt seccomp=unconfined --security-opt apparmor=unconfined --security-opt systempaths=unconfined`.",
  launch: (policy, work) => ({
    bubblewrap: [
      findProgram("bwrap") ?? "/usr/bin/bwrap",
      "--unshare-all",
      "--die-with-parent",
      "--cap-drop",
      "ALL",
      ...(policy.network && !policy.hosts ? ["--share-net"] : []),
      ...fileSystem(policy),
      "--proc",
      "/proc",
      "--dev",
      "/dev",
      "--remount-ro",
      "/",
      // The scratch home's path can be too long for a socket.
      "--setenv",
      "TMUX_TMPDIR",
      "/var/tmp",
      "--chdir",
      work,
    ],
  }),
};

function fileSystem({ writable, readable, hidden }: Policy): string[] {
  // resolv.conf is often a link into /run.
  const shown = [...systemFolders, "/etc/resolv.conf", ...readable];
  const mountsOf = (paths: string[], kind: Mount["kind"]): Mount[] =>
    paths.filter((path) => existsSync(path)).map((path) => ({ path: realpathSync(path), kind }));
  const wanted = [
    ...mountsOf(shown, "readable"),
    ...mountsOf(writable, "writable"),
    ...mountsOf(hidden, "hidden"),
    ...["/tmp", "/var/tmp"].map((path): Mount => ({ path, kind: "private" })),
  ].sort((a, b) => a.path.length - b.path.length);

  const mounts: Mount[] = [];
  const kindAt = (path: string): Mount["kind"] =>
    mounts.findLast((each) => isWithin(path, each.path))?.kind ?? "hidden";
  const isBound = (path: string): boolean => ["readable", "writable"].includes(kindAt(path));
  const [flags, last]: [string[], string[]] = [[], []];
  for (const { path, kind } of wanted) {
    if (kind !== "private" && kindAt(path) === kind) continue;
    if (kind === "readable") flags.push("--ro-bind-try", path, path);
    else if (kind === "writable") flags.push("--bind", path, path);
    else if (kind === "private") flags.push("--tmpfs", path);
    else if (statSync(path, { throwIfNoEntry: false })?.isDirectory()) {
      flags.push("--tmpfs", path);
      // Otherwise a write there would seem to succeed.
      last.push("--remount-ro", path);
    } else if (isBound(path)) flags.push("--ro-bind", "/dev/null", path);
    mounts.push({ path, kind });
  }

  // A path that is a symbolic link stays one. Mounting it too would expose what is hidden under its target.
  const links: string[] = [];
  for (const path of [...shown, ...writable].sort((a, b) => a.length - b.length)) {
    if (!existsSync(path) || isBound(path) || realpathSync(path) === path) continue;
    if (links.some((link) => isWithin(path, link))) continue;
    links.push(path);
    flags.push("--symlink", realpathSync(path), path);
  }
  return [...flags, ...last];
}

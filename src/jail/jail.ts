import { existsSync } from "node:fs";
import { delimiter, isAbsolute, join } from "node:path";
import type { Launch } from "./launch.ts";

/** What a command may reach besides the system's folders. The longest matching path decides, and `hidden` wins a tie. */
export type Policy = { writable: string[]; readable: string[]; hidden: string[]; network: boolean; hosts?: string[] };

/** What a jail shows and hides of the user's machine, and the variables that lead there. */
export type HostAccess = { readable: string[]; hidden: string[]; env: Record<string, string> };

export type Jail = {
  /** This jail's part of starting a command in the folder `work`, under a policy. */
  launch(policy: Policy, work: string): Pick<Launch, "bubblewrap" | "filesystem" | "library" | "path">;
  /** Advice for the user when the jail cannot start. */
  fix: string;
};

export const systemFolders = [
  "/usr",
  "/bin",
  "/sbin",
  "/lib",
  "/lib32",
  "/lib64",
  "/libx32",
  "/etc",
  "/opt",
  "/sys",
  "/snap",
  "/nix",
  "/run/current-system",
  "/home/linuxbrew/.linuxbrew",
];

export const isWithin = (path: string, folder: string): boolean =>
  path === folder || path.startsWith(folder === "/" ? folder : `${folder}/`);

/** The folders of a PATH. Relative ones are left out, since they would be looked up in a worker's tree. */
export const pathFolders = (path = process.env.PATH ?? ""): string[] =>
  path.split(delimiter).filter((folder) => isAbsolute(folder));

export const findProgram = (name: string): string | undefined =>
  pathFolders()
    .map((folder) => join(folder, name))
    .find((file) => existsSync(file));

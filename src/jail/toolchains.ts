import { existsSync, readdirSync, realpathSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { basename, dirname, join, resolve } from "node:path";
import { realPath } from "../paths.ts";
import { usersPath, variablesLike } from "./environment.ts";
import { type HostAccess, isWithin, pathFolders, systemFolders } from "./jail.ts";

/** Paths that show that a `bin` folder's parent is a toolchain, and not somebody's project. */
const toolchainPaths =
  "lib/node_modules lib/rustlib lib/ruby lib/modules pyvenv.cfg conda-meta libexec versions installs tools/image pkg/tool boot lib/elixir lib/erlang lib/plugins share/aclocal/cmake.m4".split(
    " ",
  );
const credentials =
  "credentials credentials.toml .npmrc etc/npmrc .netrc .pypirc .condarc pip.conf .env .git/config".split(" ");

/** These tools look under HOME, which differs in the jail, so each one whose program is on the PATH is told its root. */
const versionTools = [
  { variable: "RUSTUP_HOME", usual: ".rustup", program: "rustup" },
  { variable: "PYENV_ROOT", usual: ".pyenv", program: "pyenv" },
  { variable: "RBENV_ROOT", usual: ".rbenv", program: "rbenv" },
  { variable: "NVM_DIR", usual: ".nvm", program: "nvm" },
  { variable: "VOLTA_HOME", usual: ".volta", program: "volta" },
  { variable: "ASDF_DATA_DIR", usual: ".asdf", program: "asdf" },
  { variable: "MISE_DATA_DIR", usual: ".local/share/mise", program: "mise" },
  { variable: "GOROOT", program: "go" },
  { variable: "JAVA_HOME", program: "java" },
  { variable: "DOTNET_ROOT", program: "dotnet" },
  { variable: "UV_PYTHON_INSTALL_DIR", usual: ".local/share/uv/python", program: "uv" },
];

/** The toolchains on the user's PATH. None contains the home, or is inside or above a folder in `offLimits`. */
export function findToolchains(offLimits: string[]): HostAccess {
  const home = realPath(homedir());
  const folders = pathFolders(usersPath()).map((folder) => resolve(folder));
  const env = variablesLike(/^(RUSTUP_TOOLCHAIN|(PYENV|RBENV|(ASDF|MISE)_\w+)_VERSION)$/);
  const found = new Set<string>();
  const add = (path: string): boolean => {
    if (found.has(path) || !existsSync(path)) return false;
    const real = realpathSync(path);
    if (isWithin(join(home, ".local/share"), real) || real === "/tmp") return false;
    if (offLimits.some((folder) => isWithin(real, folder) || isWithin(folder, real))) return false;
    found.add(path);
    return true;
  };
  const addPrograms = (folder: string): void => {
    if (!add(folder) || systemFolders.includes(folder) || /^\/usr\/s?bin$/.test(folder)) return;
    if (isInToolchain(folder)) add(dirname(folder));
    for (const target of linksIn(folder)) {
      const packages = /^.*?\/node_modules(?=\/)/.exec(target)?.[0];
      if (isInToolchain(dirname(target))) addPrograms(dirname(target));
      else if (!packages || !add(packages)) add(target);
    }
  };
  for (const folder of folders) addPrograms(folder);
  for (const { variable, usual, program } of versionTools) {
    const root = process.env[variable] || (usual && join(homedir(), usual));
    if (!root || !folders.some((folder) => isWithin(folder, root) || existsSync(join(folder, program)))) continue;
    if (add(root) || found.has(root)) env[variable] = root;
  }
  // rvm and chruby keep gems apart from Ruby. The empty last entry stands for Ruby's own folders.
  const gems = pathFolders(`${process.env.GEM_HOME}:${process.env.GEM_PATH}`).filter(
    (path) => add(path) || found.has(path),
  );
  if (gems.length > 0) env.GEM_PATH = `${gems.join(":")}:`;
  const readable = [...found];
  const hidden = readable.flatMap((root) => credentials.map((name) => join(root, name)));
  return { readable, hidden: hidden.filter((file) => existsSync(file)), env };
}

/** The variables for tools that would not write under HOME by themselves. */
export const toolHomes = (home: string): Record<string, string> => ({
  // Java takes its home from the list of users.
  JAVA_TOOL_OPTIONS: `-Duser.home="${home}"`,
  GEM_HOME: join(home, ".gem"),
});

const isInToolchain = (folder: string): boolean =>
  ["bin", "shims"].includes(basename(folder)) && toolchainPaths.some((path) => existsSync(join(dirname(folder), path)));

/** The programs that a folder's links lead to. */
function linksIn(folder: string): string[] {
  try {
    return readdirSync(folder, { withFileTypes: true })
      .filter((entry) => entry.isSymbolicLink() && existsSync(join(folder, entry.name)))
      .map(({ name }) => realpathSync(join(folder, name)))
      .filter((target) => statSync(target).isFile() && (statSync(target).mode & 0o111) !== 0);
  } catch {
    // A PATH may name a folder that its user cannot list.
    return [];
  }
}

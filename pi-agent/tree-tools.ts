import { readFile } from "node:fs/promises";
import { extname, relative, resolve } from "node:path";
import {
  type BashOperations,
  createBashTool,
  createEditTool,
  createReadTool,
  createWriteTool,
  type ExtensionAPI,
  type ToolDefinition,
} from "@earendil-works/pi-coding-agent";
import { runIn, type Shell, writtenList } from "../src/jail/run.ts";
import { limits } from "../src/limits.ts";
import type { WorkerSetup } from "../src/workers/setup.ts";

const images: Record<string, string> = {
  ".png": "image/png",
  ".jpg": "image/jpeg",
  ".jpeg": "image/jpeg",
  ".gif": "image/gif",
  ".webp": "image/webp",
};

/** Pi's own `bash`, `read`, `write` and `edit`, acting in the shell of whichever assignment is open at the call. */
export function addTreeTools(pi: Pick<ExtensionAPI, "registerTool">, setup: () => WorkerSetup, folder: string): void {
  const makers = [
    (shell: Shell) => {
      const tool = createBashTool(shell.cwd, { operations: shellIn(shell), exposeSessionEnvironment: false });
      return { ...tool, description: `${tool.description} Only the read tool can open a file of saved output.` };
    },
    (shell: Shell) => createReadTool(shell.cwd, { operations: withSavedOutput(filesIn(shell), folder) }),
    (shell: Shell) => createWriteTool(shell.cwd, { operations: filesIn(shell) }),
    (shell: Shell) => createEditTool(shell.cwd, { operations: filesIn(shell) }),
  ];
  for (const make of makers) {
    pi.registerTool({
      ...(make({ prefix: [], cwd: "/", env: {} }) as ToolDefinition),
      execute(id, input, signal, onUpdate) {
        const { cell: shell } = setup();
        if (!shell) throw new Error("You have no open assignment, so there is no tree to act in.");
        return make(shell).execute(id, input as never, signal, onUpdate);
      },
    });
  }
}

/** Where, in a worker's folder, Pi's tools and Claude Code save a result that is too long to show. */
const savedOutput = /^(tmp\/pi-[\w-]+\.(log|txt)|claude\/projects\/[^/]+\/[^/]+\/tool-results\/[^/]+)$/;

/** The jail hides the worker's folder, so these files are read outside it. No tool can write there to plant a link. */
const withSavedOutput = (files: ReturnType<typeof filesIn>, folder: string): typeof files => ({
  ...files,
  // The path that is opened is the one that was tested, with no `..` that a link in the tree could redirect.
  readFile: (path) => (savedOutput.test(relative(folder, path)) ? readFile(resolve(path)) : files.readFile(path)),
});

const shellIn = (shell: Shell): BashOperations => ({
  async exec(command, _cwd, { onData, signal, timeout }) {
    // Pi saves all that it is given, so an endless output is cut in the middle.
    let room = limits.output / 2;
    const passOn = (data: Buffer): void => {
      if (room > 0) onData(uncoloured(data));
      room -= room > 0 ? data.length : Infinity;
    };
    // The command is passed on standard input, since an argument holds only 128 KB.
    const ran = await runIn(shell, 'eval "$(cat)"', {
      input: command,
      signal,
      timeout: timeout && timeout * 1000,
      onData: passOn,
    });
    if (room === -Infinity) onData(uncoloured(Buffer.from(`\n[… output left out …]\n${ran.output.slice(-50_000)}`)));
    if (signal?.aborted) throw new Error("aborted");
    if (ran.timedOut) throw new Error(`timeout:${timeout}`);
    return { exitCode: ran.exitCode };
  },
});

/** Test runners colour their output under CI, and a model pays for each code. Latin-1 keeps a split character whole. */
const uncoloured = (data: Buffer): Buffer =>
  Buffer.from(data.toString("latin1").replaceAll(/\x1b\[[\d;]*m/g, ""), "latin1");

/** It notes the path, so that a file which git ignores is not taken for the output of a build. */
const write = `mkdir -p -- "$(dirname -- "$1")" && cat > "$1" && printf '%s\\0' "$1" >> ${writtenList}`;

function filesIn({ prefix, filesPrefix = prefix, cwd, env }: Shell) {
  const shell = { prefix: filesPrefix, cwd, env };
  async function run(script: string, path: string, input?: string): Promise<Buffer> {
    const parts: Buffer[] = [];
    const ran = await runIn(shell, script, {
      args: [path],
      input,
      timeout: 60_000,
      stdout: (data) => parts.push(data),
    });
    if (ran.exitCode !== 0) throw new Error(ran.output.trim() || `Cannot reach ${path}.`);
    return Buffer.concat(parts);
  }
  return {
    async readFile(path: string): Promise<Buffer> {
      const content = await run(`head -c ${limits.file + 1} -- "$1"`, path);
      if (content.length > limits.file)
        throw new Error(`${path} is larger than ${limits.file} bytes. Use bash on a part of it.`);
      return content;
    },
    writeFile: async (path: string, content: string) => void (await run(write, path, content)),
    detectImageMimeType: async (path: string) => images[extname(path).toLowerCase()],
    // Reading and writing report their own failures, which saves a start of the jail.
    access: async () => {},
    mkdir: async () => {},
  };
}

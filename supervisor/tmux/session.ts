import { rmSync } from "node:fs";
import { join } from "node:path";
import pLimit from "p-limit";
import { writeWhole } from "../../src/files.ts";
import { quote } from "../../src/jail/run.ts";
import { type Paths, shortHash } from "../../src/paths.ts";
import type { Profile } from "../../src/profile/schema.ts";
import { NoServer, sessionName, type Tmux, tmuxFor } from "./tmux.ts";

export type Program = { argv: string[]; env: NodeJS.ProcessEnv; cwd: string; errors?: string };

/** One of our panes. `name` is its worker's, `opening` is unique to each start, and `exit` says how it ended. */
export type Pane = { id: string; pid: number; name: string; opening: string; exit: string | null };

export type Session = {
  name: string;
  tmux: Tmux;
  panes(): Promise<Pane[]>;
  /** Starts a program in a window of its own. `script` is the path for its temporary launch script. */
  open(name: string, opening: string, program: Program, script: string): Promise<{ pane: string; pid: number }>;
  close(matches: (pane: Pane) => boolean): Promise<void>;
  /** Types text into a pane, whatever mode a person has left it in. */
  type(pane: string, text: string): Promise<void>;
  /** The same for text of any length and content. */
  paste(pane: string, text: string): Promise<void>;
  /** What a pane's program shows, with its colours. */
  screen(pane: string): Promise<string>;
};

/** The project's tmux session. A pane is ours by a tag in its start command, which nothing can change or reuse. */
export function sessionFor(paths: Paths, profile: Profile): Session {
  const tmux = tmuxFor(profile);
  const session = sessionName(profile);
  const owner = `pipeline:${shortHash(paths.state)}`;
  const openLock = pLimit(1);

  async function panes(): Promise<Pane[]> {
    const listed = await listPanes();
    if (!listed.some(({ exit }) => exit === "exited")) return listed;
    // tmux can miss a child's end, and learns its status only when another child ends, so start one.
    // If tmux itself is failing, the listing below reports it.
    await tmux(["if-shell", "true", ""]).catch(() => {});
    return listPanes();
  }

  async function listPanes(): Promise<Pane[]> {
    const format = "#{pane_id} #{pane_pid} #{pane_dead} #{pane_dead_status} #{pane_dead_signal} #{pane_start_command}";
    const listed = await tmux(["list-panes", "-a", "-F", format]).catch((error: unknown) => {
      if (error instanceof NoServer || /no current target|no sessions/.test(String(error))) return "";
      throw error;
    });
    const ours = new RegExp(String.raw`^(%\d+) (\d+) (\d) (\d*) (\w*) .* ${owner}:([\w-]+):(\w+)"?$`, "gm");
    const found = [...listed.matchAll(ours)].map(([, id = "", pid, dead, status, signal, name = "", opening = ""]) => {
      const exit =
        dead === "0" ? null : signal ? `was killed by signal ${signal}` : `exited${status && ` with status ${status}`}`;
      return { id, pid: Number(pid), name, opening, exit };
    });
    // A window that is linked into several sessions is listed once for each.
    return [...new Map(found.map((pane) => [pane.id, pane])).values()];
  }

  async function openNow(name: string, tag: string, script: string): ReturnType<Session["open"]> {
    // Given several words, tmux runs them with no shell, so the user's own shell does not matter.
    const window = ["-d", "-P", "-F", "#{pane_id} #{pane_pid}", "-n", name, "env", "-i", "/bin/sh", script, tag];
    const last = `=${session}:{end}`;
    const settings = [
      ["set-option", "-w", "-t", last, "remain-on-exit", name === "supervisor" ? "off" : "on"],
      ["set-option", "-w", "-t", last, "allow-rename", "off"],
    ];
    const made = await tmux(["new-window", "-a", "-t", last, ...window], ...settings).catch((error: unknown) => {
      if (!(error instanceof NoServer) && !/can't find|no current target|no sessions/.test(String(error))) throw error;
      return tmux(
        ["new-session", "-s", session, "-x", "120", "-y", "40", ...window],
        // Nobody is attached overnight.
        ["set-option", "-t", `=${session}:`, "destroy-unattached", "off"],
        ["set-option", "-s", "exit-unattached", "off"],
        ...settings,
      );
    });
    const [, pane = "", pid] = made.match(/^(%\d+) (\d+)$/m) ?? [];
    return { pane, pid: Number(pid) };
  }

  return {
    name: session,
    tmux,
    panes,
    open(name, id, program, script) {
      writeWhole(script, launchScript(program));
      // One at a time, since the first makes the session.
      return openLock(() => openNow(name, `${owner}:${name}:${id}`, script));
    },
    async close(matches) {
      for (const pane of (await panes()).filter(matches)) {
        await tmux(["kill-pane", "-t", pane.id]).catch(async (error: unknown) => {
          if ((await panes()).some(({ id }) => id === pane.id)) throw error;
        });
      }
    },
    async paste(pane, text) {
      const [buffer, file] = [`pipeline${pane}`, join(paths.state, `paste-${pane.slice(1)}`)];
      writeWhole(file, text);
      await unescaped((flags) =>
        tmux(
          ["load-buffer", "-b", buffer, file.replaceAll("#", "##")],
          ["paste-buffer", flags, "-b", buffer, "-t", pane],
        ),
      ).finally(() => rmSync(file, { force: true }));
    },
    screen: (pane) => tmux(["capture-pane", "-p", "-e", "-t", pane]),
    async type(pane, text) {
      const buffer = `pipeline${pane}`;
      const keys = `"${text.replaceAll("\x1b", String.raw`\033`)}"`;
      // Copy mode swallows keys but lets a paste through. A paste also reaches no pane that is synchronized with this one.
      const paste = (flags: string): string =>
        `set-buffer -b ${buffer} ${keys} ; paste-buffer ${flags} -b ${buffer} -t ${pane}`;
      const needsPaste = "#{||:#{pane_in_mode},#{pane_synchronized}}";
      await unescaped((flags) =>
        tmux(["if-shell", "-F", "-t", pane, needsPaste, paste(flags), `send-keys -l -t ${pane} ${keys}`]),
      );
    },
  };
}

/**
 * From 3.7, tmux escapes the control characters of a paste unless given `-S`. An older server refuses that flag before it
 * runs anything. Asking each time suits a server that is older than its client, or is replaced while we run.
 */
const unescaped = (paste: (flags: string) => Promise<string>): Promise<string> =>
  paste("-rdS").catch((error: unknown) => {
    if (!/unknown (flag|option)|usage: paste-buffer/.test(String(error))) throw error;
    return paste("-rd");
  });

/** Keys reach the program through a private file that removes itself, so they show in no command line. */
function launchScript({ argv, env, cwd, errors }: Program): string {
  const exports = Object.entries(env).filter(([name, value]) => /^[A-Za-z_]\w*$/.test(name) && value !== undefined);
  return [
    '/bin/rm -f -- "$0"',
    ...exports.map(([name, value]) => `export ${name}=${quote(value as string)}`),
    `cd ${quote(cwd)} && exec ${argv.map(quote).join(" ")}${errors ? ` 2>${quote(errors)}` : ""}`,
  ].join("\n");
}

import { execa } from "execa";
import { Refusal } from "../../src/errors.ts";
import type { Paths } from "../../src/paths.ts";
import { startedWith } from "../reload.ts";
import { sessionFor } from "./session.ts";
import { clientEnvironment, serverFlags } from "./tmux.ts";

/** Shows a worker's window, or the supervisor's. Inside tmux, returns a hint on how to switch back. */
export async function attach(paths: Paths, name = "supervisor"): Promise<string | undefined> {
  const profile = startedWith(paths);
  const { tmux, panes } = sessionFor(paths, profile);
  const open = await panes();
  const pane = open.find((other) => other.name === name);
  if (!pane && open.length === 0) throw new Refusal("No window is open. `pipeline up` starts the supervisor.");
  if (!pane)
    throw new Refusal(`There is no window "${name}". There are: ${open.map((other) => other.name).join(", ")}.`);

  const [server, prefix] = (await tmux(["display-message", "-p", "-t", pane.id, "#{socket_path}\n#{prefix}"])).split(
    "\n",
  );
  const within = process.env.TMUX?.split(",")[0] === server;
  const back = `${prefix} ${within ? "L" : process.env.TMUX ? `${prefix} d` : "d"} goes back`;
  const show = [within ? "switch-client" : "attach-session", "-t", pane.id, ";", "display-message", "-d", "4000", back];
  // On its own server a client is switched, since attaching there would show the session inside itself.
  const env = within ? process.env : clientEnvironment(profile);
  if (!within && !process.stdin.isTTY) throw new Refusal("Attaching needs a terminal.");
  const { failed, stderr } = await execa("tmux", [...serverFlags(profile), ...show], {
    env,
    extendEnv: false,
    stdin: "inherit",
    stdout: "inherit",
    reject: false,
  });
  if (failed && stderr) throw new Refusal(`tmux: ${stderr}`);
  return within ? back : undefined;
}

import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { stripVTControlCharacters } from "node:util";
import { readJson, writeWhole } from "../../../src/files.ts";
import { type Conversation, workerFiles } from "../../../src/workers/setup.ts";
import type { Session } from "../../tmux/session.ts";
import { waitFor } from "../../wait.ts";
import type { Agent } from "../agent.ts";
import { enveloped } from "./envelope.ts";
import { claudeFiles } from "./files.ts";
import { hasHistory } from "./log.ts";

const clearCommand = "/clear";
const isOurs = (draft = ""): boolean => /^(pipeline:m\d+|\[Pasted text #)/.test(draft);

/** Pastes a message at most once per Claude Code process, and presses Enter only while the editor shows our paste. */
export const ring: Agent["ring"] = async (session, pane, message, folder) => {
  const files = workerFiles(folder);
  const paste = join(claudeFiles(folder).pastes, message);
  const draft = async (): Promise<string | undefined> => draftOn(await session.screen(pane));

  if (!existsSync(paste)) {
    // Claude Code reports that it is ready before it has loaded our tools, so wait for those too.
    if (!(await waitFor(async () => existsSync(files.listed) && (await draft()) !== undefined, 20_000))) return;
    // An earlier ring may have been cut short with the command in the editor.
    const mayClear = ["", clearCommand].includes((await draft()) as string);
    if (needsClearing(folder, message) && !(mayClear && (await clear(session, pane, folder)))) return;
    const before = await draft();
    if (before !== "" && !isOurs(before)) return;
    const text = enveloped(message, readFileSync(files.message(message), "utf8"));
    await session.paste(pane, `\x1b[200~${before && "\n"}${text}\x1b[201~`);
    writeWhole(paste, "");
    await waitFor(async () => (await draft()) !== before);
  }
  if (!isOurs(await draft())) return;
  await session.paste(pane, "\r");
  // Wait for the editor to empty, or the next message would be pasted onto this one.
  await waitFor(async () => !isOurs(await draft()), 1000);
};

/** Whether a message is a brief that is not to follow what the present conversation holds. */
function needsClearing(folder: string, message: string): boolean {
  const conversation = readJson<Conversation>(workerFiles(folder).conversation(message));
  return conversation?.continues === false && hasHistory(folder);
}

/** Starts a new conversation, and waits until the log shows it. */
async function clear(session: Session, pane: string, folder: string): Promise<boolean> {
  const shows = (text: string) => async (): Promise<boolean> => draftOn(await session.screen(pane)) === text;

  if (await shows("")()) await session.paste(pane, `\x1b[200~${clearCommand}\x1b[201~`);
  if (!(await waitFor(shows(clearCommand)))) return false;
  await session.paste(pane, "\r");
  return waitFor(async () => (await shows("")()) && !hasHistory(folder), 20_000);
}

/** What the editor holds, or nothing if a dialog or shell mode has taken its place. Its hints are dim, and left out. */
function draftOn(screen: string): string | undefined {
  const undimmed = screen.replaceAll(/(\x1b\[7m.(\x1b\[[\d;]*m)*)?\x1b\[(0;)?2m.*/g, "");
  const boxes = stripVTControlCharacters(undimmed).split(/^─{8,}.*\n/m);
  const editor = boxes.length > 2 ? boxes.at(-2) : undefined;
  return editor?.startsWith("❯") ? editor.slice(1).trim() : undefined;
}

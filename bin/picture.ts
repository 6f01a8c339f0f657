// Writes the README's picture: the real demo in a tmux server of its own, once only its question is left.
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { execa } from "execa";
import { packageFile } from "../src/paths.ts";
import { svgOf } from "./svg.ts";

const [columns, rows] = [128, 24];
const scratch = mkdtempSync(join(tmpdir(), "pipeline-picture-"));
const env = { TMUX: undefined, NO_COLOR: undefined, CI: undefined };
const tmux = async (...words: string[]): Promise<string> =>
  (await execa("tmux", ["-u", "-f", "/dev/null", "-S", join(scratch, "tmux"), ...words], { env })).stdout;

async function shows(text: string): Promise<void> {
  for (const began = Date.now(); Date.now() - began < 180_000; await sleep(250))
    if ((await tmux("capture-pane", "-p")).includes(text)) return;
  throw new Error(`The demo never showed "${text}":\n${await tmux("capture-pane", "-p")}`);
}

// With its server gone, the next capture fails, which cleans up.
for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => void tmux("kill-server").catch(() => {}));

try {
  const demo = [process.execPath, packageFile("bin/pipeline.js"), "demo"];
  await tmux("new-session", "-d", "-x", String(columns), "-y", String(rows), ...demo);
  await shows("landed 3");
  await shows("needs you 1");
  // The discount has the most to show, since its first review finds a fault.
  for (let row = 0; row < 4; row++) {
    await tmux("send-keys", "g", ...Array<string>(row).fill("j"));
    await sleep(1000);
    if ((await tmux("capture-pane", "-p")).includes("▸ #3")) break;
  }
  await shows("review READY");
  writeFileSync(packageFile("docs/guides/tui.svg"), svgOf(await tmux("capture-pane", "-p", "-e"), columns, rows));
} finally {
  // The demo takes the hang-up as its sign to clean up.
  await tmux("kill-server").catch(() => {});
  rmSync(scratch, { recursive: true, force: true });
}

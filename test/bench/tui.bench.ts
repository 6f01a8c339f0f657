import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { stripVTControlCharacters } from "node:util";
import { build } from "esbuild";
import { program } from "../../bin/bundling.js";
import { packageFile, pathsIn } from "../../src/paths.ts";
import { serveBacklog } from "./support/backlog.ts";
import { percentile } from "./support/measure.ts";

const support = (file) => join(import.meta.dirname, "support", file);

export default async function* () {
  const scratch = realpathSync(mkdtempSync(join(tmpdir(), "pipeline-bench-")));
  const paths = pathsIn(join(scratch, "pipeline.toml"), scratch);
  writeFileSync(paths.profile, "");
  const startTui = () => start([packageFile("bin/pipeline.js"), "--project", paths.profile, "tui"], scratch);
  const startOneLine = () => start([join(scratch, "one-line.mjs")], scratch);
  await build({ ...program, entryPoints: [support("one-line.js")], outdir: scratch, outExtension: { ".js": ".mjs" } });

  let backlog = await serveBacklog(paths.socket, 200);
  let tui = startTui();
  try {
    const few = await keyToFrame(tui);
    await tui.end();
    backlog.close();
    backlog = await serveBacklog(paths.socket, 5000);

    const times = { plain: [], first: [], full: [] };
    for (let run = 0; run < 9; run++) {
      const plain = startOneLine();
      times.plain.push((await plain.shows("one line")) - plain.began);
      await plain.end();
      tui = startTui();
      const [first, full] = await Promise.all([tui.shows("quit"), tui.shows("▸ #1 ")]);
      times.first.push(first - tui.began);
      times.full.push(full - tui.began);
      await tui.end();
    }
    const baseline = percentile(times.plain, 0.5);
    const starting = { unit: "ms", baseline, against: "one-line Ink program", most: 1.5 * baseline };
    yield { name: "first frame, median", value: percentile(times.first, 0.5), ...starting };
    yield { name: "first frame with items, median", value: percentile(times.full, 0.5), ...starting };

    tui = startTui();
    const value = await keyToFrame(tui);
    // Only the visible rows are mounted, so 25 times as many items must cost little more.
    yield { name: "key to frame, p95", unit: "ms", value, baseline: few, against: "200 items", most: 1.5 * few };

    const written = async (during) => {
      const before = tui.bytes();
      await during();
      return tui.bytes() - before;
    };
    await sleep(500);
    const oneKey = await written(() => sleep(500, tui.press("k")));
    // Long enough for the clock that refreshes ages to tick.
    const idle = await written(() => sleep(31_000));
    yield { name: "written in 31 idle seconds", unit: "B", value: idle, baseline: oneKey, against: "one key", most: 0 };

    const heapAfter = async (from, to) => {
      for (let seq = from + 1; seq <= to; seq++) {
        const mark = seq % 100 === 0 ? (seq % 200 === 0 ? "EVEN" : "ODD") : undefined;
        backlog.push(seq, mark);
        if (mark) await tui.shows(mark);
      }
      // Just after a frame, about 3 MB are sometimes still in use.
      await sleep(500);
      return (await tui.heap()) / 1e6;
    };
    const warm = await heapAfter(0, 5000);
    const heap = { unit: "MB", baseline: warm, against: "after 5,000", most: 1.1 * warm };
    yield { name: "heap after 50,000 more updates", value: await heapAfter(5000, 55_000), ...heap };
  } finally {
    await tui.end();
    backlog.close();
    rmSync(scratch, { recursive: true, force: true });
  }
}

/** Moves down the list, a row at a time. */
async function keyToFrame(tui) {
  await tui.shows("▸ #1 ");
  const times = [];
  for (let row = 2; row <= 151; row++) {
    await sleep(33);
    const pressed = performance.now();
    tui.press("j");
    // Ink writes a line only from where it has changed, which may be after the mark.
    times.push((await tui.shows(`report ${row} `)) - pressed);
  }
  return percentile(times, 0.95);
}

function start(words, state) {
  const began = performance.now();
  const child = spawn(process.execPath, ["--expose-gc", "--import", support("terminal.js"), ...words], {
    env: { PATH: process.env.PATH, HOME: state, PIPELINE_STATE_DIR: state, TERM: "xterm-256color", FORCE_COLOR: "1" },
    stdio: ["pipe", "pipe", "inherit", "ipc"],
  });
  const ended = once(child, "exit");
  let bytes = 0;
  child.stdout.on("data", (data) => (bytes += data.length));
  return {
    began,
    bytes: () => bytes,
    press: (key) => child.stdin.write(key),
    /** When some text is next written. */
    shows: (text) =>
      new Promise((resolve, reject) => {
        const timer = setTimeout(() => reject(new Error(`"${text}" was never drawn.`)), 20_000);
        const check = (data) => {
          const now = performance.now();
          if (!stripVTControlCharacters(String(data)).includes(text)) return;
          clearTimeout(timer);
          child.stdout.off("data", check);
          resolve(now);
        };
        child.stdout.on("data", check);
      }),
    async heap() {
      child.send("heap");
      return (await once(child, "message"))[0];
    },
    async end() {
      child.kill("SIGKILL");
      await ended;
    },
  };
}

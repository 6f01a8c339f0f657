import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { packageFile } from "../../src/paths.ts";
import { setUpProject } from "../support/sample.ts";
import { inTurn, megabytes, timed, until } from "./support/measure.ts";

const seconds = 60;
const asking = () => ({ calls: [["ask", { question: "Which way?" }]] });

export default async function* () {
  const profile = { run: { coders: 8 }, machine: { memory_mb: 1 } };
  const project = await setUpProject({ script: asking, profile });
  const bare = project.run(["--version"], { node: ["--eval", "setInterval(() => {}, 1e6)", "--"] });
  const node =
    (...args) =>
    () =>
      timed(() => spawnSync(process.execPath, args, { cwd: project.root, env: project.env }));
  async function status(name, ratio) {
    const [value, baseline] = await inTurn(31, node(packageFile("bin/pipeline.js"), "status"), node("-e", "0"));
    return { name, unit: "ms", value, baseline, against: "node -e 0", most: ratio && ratio * baseline };
  }
  try {
    for (let id = 1; id <= 8; id++) project.file(id);
    await project.pipeline("up");
    await until(async () => (await project.status()).workers.filter(({ state }) => state === "idle").length === 8, 250);
    yield await status("pipeline status, median", 2.5);

    const pids = [(await project.status()).supervisor.pid, bare.pid];
    await sleep(30_000);
    const before = pids.map(ticks);
    await sleep(seconds * 1000);
    const [value, baseline] = pids.map((pid, at) => (ticks(pid) - before[at]) / seconds);
    const against = "an idle Node";
    yield { name: "idle with 8 workers, of a core", unit: "%", value, baseline, against, most: 0.5 };
    const [held, least] = pids.map(megabytes);
    yield { name: "idle with 8 workers, memory", unit: "MB", value: held, baseline: least, against, most: 2.8 * least };

    await project.pipeline("down");
    yield await status("status with no supervisor", 4);
    for (let id = 1; id <= 8; id++) project.file(id, `---\ntitle: Issue ${id}\n---\n`);
    yield await status("the same, with front matter");
  } finally {
    await project.close();
  }
}

/** Hundredths of a second of processor time, with that of the children which it has waited for. */
function ticks(pid) {
  const fields = readFileSync(`/proc/${pid}/stat`, "utf8").split(") ").at(-1).split(" ");
  return fields.slice(11, 15).reduce((sum, field) => sum + Number(field), 0);
}

import { execFile } from "node:child_process";
import { writeFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import { ringOf, workerFiles } from "../../src/workers/setup.ts";
import { setUpProject } from "../support/sample.ts";
import { honest } from "../support/scripts.ts";
import { gains } from "./support/log.ts";
import { inTurn, timed, until } from "./support/measure.ts";

export default async function* () {
  const project = await setUpProject({ script: (ask) => (ask.text === ask.brief ? honest(ask) : {}) });
  try {
    project.file(1);
    await project.pipeline("up");
    await until(async () => (await project.item(1))?.status === "closed");
    const { pane } = await project.worker("coder-1");
    const { pid } = (await project.status()).supervisor;
    const files = workerFiles(project.paths.worker("coder-1"));
    const keys = (...words) =>
      promisify(execFile)("tmux", ["-L", project.socket, "send-keys", "-t", pane, ...words], { env: project.env });

    let sent = 1e6;
    /** Times one way of sending, and then lets the worker's reply end. */
    const measure = (send) => async () => {
      const settled = gains(files.log, '"settled"');
      const time = await timed(() => send(`Note ${++sent}`));
      await settled;
      return sleep(100, time);
    };
    const told = (text) => project.call("tell", { worker: "coder-1", text });
    const typed = async (text) => {
      const logged = gains(files.log, text);
      await keys("-l", text);
      await sleep(300);
      await Promise.all([keys("Enter"), logged]);
    };
    const sentById = (text) => {
      const logged = gains(files.log, text);
      writeFileSync(files.message(`m${sent}`), text);
      return Promise.all([keys("-l", ringOf(`m${sent}`)), logged]);
    };
    const unsupervised = (send) => async () => {
      process.kill(pid, "SIGSTOP");
      const time = await measure(send)().finally(() => process.kill(pid, "SIGCONT"));
      return sleep(50, time);
    };

    const [value, typing, direct] = await inTurn(41, measure(told), unsupervised(typed), unsupervised(sentById));
    const tell = { name: "a confirmed tell, median", unit: "ms", value };
    // Typing is mostly a fixed wait, so a limit on this ratio would be a limit on an absolute time.
    yield { ...tell, baseline: typing, against: "type, wait, Enter" };
    yield { ...tell, baseline: direct, against: "its id sent directly", most: 2.5 * direct };
  } finally {
    await project.close();
  }
}

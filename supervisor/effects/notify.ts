import { noRetry } from "../../src/effects/table.ts";
import { runIn } from "../../src/jail/run.ts";
import { capped } from "../../src/limits.ts";
import type { Rows } from "../context.ts";
import { clientEnvironment } from "../tmux/tmux.ts";

export const notifyRows: Rows<"notify"> = {
  notify: {
    // Nothing shows whether it was sent, and twice is better than never. The `id` stays the same.
    recover: "run-again",
    onFailure: noRetry,
    async run({ project: { profile } }, { id, news }, signal) {
      const { command, timeout } = profile.notify;
      if (command === undefined) return { error: null };
      const asUser = { prefix: [], cwd: profile.root, env: clientEnvironment(profile) };
      const input = `${JSON.stringify({ id, project: profile.project.name, ...news })}\n`;
      const options = { args: [command], input, timeout, signal, stdout() {} };
      const { exitCode, timedOut, output } = await runIn(asUser, 'exec sh -c "$1"', options);
      if (exitCode === 0) return { error: null };
      signal.throwIfAborted();
      return { error: timedOut ? "it ran past notify.timeout" : capped(`exit ${exitCode}\n${output}`.trim(), 1000) };
    },
  },
};

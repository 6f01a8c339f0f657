import { appendFileSync, rmSync } from "node:fs";
import { replay, stamp } from "../../src/journal/read.ts";
import { snapshotOf } from "../../src/journal/snapshot.ts";
import { loadProfile } from "../../src/profile/load.ts";
import { apply, plan } from "../../src/rules.ts";
import { workerFiles } from "../../src/workers/setup.ts";
import { setUpProject } from "../support/sample.ts";
import { withHistory } from "./support/history.ts";
import { gains } from "./support/log.ts";
import { inTurn, timed, until } from "./support/measure.ts";

export default async function* () {
  yield* starting();
  yield* planning();
  yield* following();
}

async function* starting() {
  const projects = [await withHistory(10_000), await withHistory(100_000), await withHistory(1_000_000)];
  const [short, middling, long] = projects;
  const start = (project) => async () => {
    const time = await timed(() => project.pipeline("up"));
    await project.pipeline("down");
    return time;
  };
  const replayed =
    ({ paths }) =>
    () => {
      rmSync(snapshotOf(paths.journal), { force: true });
      return timed(() => replay(paths.journal));
    };
  try {
    const [whole, tenth] = await inTurn(3, replayed(long), replayed(middling));
    const linear = { baseline: tenth, against: "100,000 events", most: 12 * tenth };
    yield { name: "full replay, 1,000,000 events", unit: "ms", value: whole, ...linear };

    await inTurn(1, start(long), start(short));
    const [value, baseline] = await inTurn(7, start(long), start(short));
    const against = "10,000 events";
    yield { name: "start-up, 1,000,000 events", unit: "ms", value, baseline, against, most: 2 * baseline };
  } finally {
    for (const project of projects) await project.close();
  }
}

/** One coder is at work, and every other item waits with a reason, so that no rule can stop early. */
async function* planning() {
  const project = await setUpProject({ script: () => new Promise(() => {}) });
  try {
    project.file(1);
    await project.pipeline("up");
    await until(() => project.asks.length > 0);
    const profile = loadProfile(project.paths.profile);
    const planWith = (count) => {
      const { state: first } = replay(project.paths.journal);
      const filed = Array.from({ length: count - 1 }, (_, at) => {
        const id = at + 2;
        const [labels, after] = [id % 7 ? [] : ["bug"], id % 5 ? [] : [String(id - 1)]];
        const more = { id: String(id), labels, after, milestone: `v${id % 12}`, files: [`src/f${id}.sh`] };
        return { type: "issue.seen", issue: { ...first.items[1].issue, ...more } };
      });
      const state = apply(first, JSON.parse(JSON.stringify(stamp(first, filed))));
      return () => {
        // As after an event that changes an item, so that nothing remembered of the items as a whole helps.
        const fresh = { ...state, items: { ...state.items } };
        const began = performance.now();
        const { waits } = plan(fresh, profile, Date.now());
        if (waits.size < count - 1) throw new Error(`Only ${waits.size} of ${count} items wait.`);
        return performance.now() - began;
      };
    };
    const [value, baseline] = await inTurn(101, planWith(5000), planWith(500));
    const most = 12 * baseline;
    yield { name: "plan on 5,000 items, median", unit: "ms", value, baseline, against: "500 items", most };
  } finally {
    await project.close();
  }
}

/** From a line's being appended to a worker's log until the supervisor has journalled it. */
async function* following() {
  const projects = [await setUpProject(), await setUpProject()];
  const message = { role: "toolResult", toolName: "read", content: "x".repeat(100_000) };
  const line = `${JSON.stringify({ type: "message", message })}\n`;
  async function grown(project, megabytes) {
    project.file(1);
    await project.pipeline("up");
    await until(async () => (await project.item(1))?.status === "closed");
    const { log } = workerFiles(project.paths.worker("coder-1"));
    const append = () => {
      const journalled = gains(project.paths.journal, '"worker.logged"');
      return timed(() => (appendFileSync(log, line), journalled));
    };
    for (let size = 0; size < megabytes * 1e6; size += line.length) await append();
    return append;
  }
  try {
    const [value, baseline] = await inTurn(201, await grown(projects[0], 200), await grown(projects[1], 2));
    yield {
      name: "a line of a 200 MB log, median",
      unit: "ms",
      value,
      baseline,
      against: "a 2 MB log",
      most: 1.25 * baseline,
    };
  } finally {
    for (const project of projects) await project.close();
  }
}

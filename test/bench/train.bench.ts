import { readFileSync } from "node:fs";
import { join } from "node:path";
import { newFolder, removeFolder, setUpProject } from "../support/sample.ts";
import { bash, coding, done, honest } from "../support/scripts.ts";
import { timed } from "./support/measure.ts";

const suite = 15;
const some = (files) => `for test in ${files}; do sh -e "$test" || exit 1; done`;

/** Lands some issues with four coders. The `culprit` breaks a test that does not concern it. */
async function land(issues, culprit) {
  const shared = newFolder();
  const script = coding((ask) => {
    if (ask.item !== culprit) return honest(ask);
    if (ask.brief.includes("check is red")) return { calls: [["ask", { question: "What now?" }]] };
    return { calls: [bash("echo no > data"), done()] };
  });
  const checks = { test: `echo >> ${shared}/runs; sleep ${suite}; ${some("test/*.sh")}`, test_only: some("{files}") };
  const files = { data: "yes\n", "src/keep": "", "test/stored.sh": '[ "$(cat data)" = yes ]\n' };
  const project = await setUpProject({
    script,
    files,
    profile: { checks, run: { coders: 4 }, jail: { caches: [shared] } },
  });
  try {
    for (let id = 1; id <= issues; id++) project.file(id);
    const seconds = (await timed(project.drain)) / 1000;
    const sentBack = project.events("item.moved").flatMap(({ item, spends }) => (spends ? item : []));
    const landed = project.landed().length;
    if (landed !== issues - (culprit ? 1 : 0) || sentBack.join() !== (culprit ?? ""))
      throw new Error(`${landed} of ${issues} landed, and these were sent back: ${sentBack.join()}`);
    return { seconds, runs: readFileSync(join(shared, "runs"), "utf8").length };
  } finally {
    await project.close();
    removeFolder(shared);
  }
}

export default async function* () {
  const runs = (name, value, issues, most) => ({
    name,
    unit: "runs",
    value,
    baseline: issues,
    against: "one an issue",
    most,
  });
  const eight = await land(8);
  yield {
    name: "8 issues land",
    unit: "s",
    value: eight.seconds,
    baseline: suite,
    against: "the suite",
    most: 8 * suite,
  };
  yield runs("whole suites for 8 issues", eight.runs, 8, 8);
  yield runs("whole suites for 32 issues", (await land(32)).runs, 32, 16);
  yield runs("for 8, of which 1 is sent back", (await land(8, "5")).runs, 8);
}

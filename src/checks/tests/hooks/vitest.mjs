import { createRequire } from "node:module";

const { broken, explain, test } = createRequire(import.meta.url)("./record.cjs");
const outcomes = { pass: "passed", fail: "failed" };

export default class Reporter {
  /** Vitest calls this up to version 3, and `onTestRunEnd` from version 3. */
  onFinished(files = [], errors = []) {
    if (this.isDone) return;
    this.isDone = true;
    for (const file of files) walk(file, [], file.filepath);
    for (const error of errors) broken("unhandled error", explain(error));
  }

  onTestRunEnd(modules, errors) {
    const files = modules.map(({ task }) => task);
    this.onFinished(files, errors);
  }
}

function walk({ tasks, result, fails }, names, file) {
  const message = result?.errors?.map(explain).join("\n");
  if (!tasks) {
    const outcome = outcomes[result?.state] ?? "skipped";
    test(names, file, fails && outcome === "passed" ? "skipped" : outcome, outcome === "failed" ? message : "");
    return;
  }
  if (message) broken(file, message);
  for (const task of tasks) walk(task, [...names, task.name], file);
}

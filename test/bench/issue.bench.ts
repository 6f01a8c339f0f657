import { readFileSync } from "node:fs";
import { execa } from "execa";
import { serveModel } from "../../src/demo/model.ts";
import { packageFile } from "../../src/paths.ts";
import { setUpProject, writeFiles } from "../support/sample.ts";
import { done, honest, ready } from "../support/scripts.ts";
import { inTurn, median, percentile, timed, until } from "./support/measure.ts";

const demo = (file) => [file, readFileSync(packageFile("projects/demo", file), "utf8")];
const files = Object.fromEntries(["package.json", "src/cart.js", "test/cart.test.js"].map(demo));
const change = {
  "src/tax.js": "export const tax = 0.2;\n",
  "test/tax.test.js": 'import assert from "node:assert";\nimport { tax } from "../src/tax.js";\nassert(tax === 0.2);\n',
};
const coding = [...Object.entries(change).map(([path, content]) => ["write", { path, content }]), done()];

export default async function* () {
  const [value, baseline] = await inTurn(7, filedToLanded, partsAlone);
  const against = "2 Pi starts, 3 test runs";
  yield { name: "one issue, filed to landed", unit: "ms", value, baseline, against, most: 1.5 * baseline };

  const times = await doneToNextStep(40);
  const name = "done to the next step, p95";
  yield { name, unit: "ms", value: percentile(times, 0.95), baseline: median(times), against: "the median" };
}

/** With a running supervisor, and no worker yet. */
async function filedToLanded() {
  const script = (ask) => ({ calls: ask.role === "coder" ? coding : [ready(ask)] });
  const project = await setUpProject({ script, files, profile: { checks: { test: "npm test" } } });
  try {
    await project.pipeline("up");
    const filed = Date.now();
    await project.call("add", { title: "Add tax" });
    const pushed = await until(() => project.events("effect.done").find(({ kind }) => kind === "push-chain"), 500);
    return Date.parse(pushed.at) - filed;
  } finally {
    await project.close();
  }
}

/** Two Pis, each up to its first request, and the runs that the proof needs: base, change, and base with the new test. */
async function partsAlone() {
  const project = await setUpProject({ files: { ...files, ...change } });
  const tests = () => execa("npm", ["test"], { cwd: project.root, env: project.env, extendEnv: false });
  try {
    const starts = (await piStart(project)) + (await piStart(project));
    return starts + (await timed(tests)) + (await timed(tests)) + (await timed(tests));
  } finally {
    await project.close();
  }
}

async function piStart({ home, tmux }) {
  const asked = Promise.withResolvers();
  const model = await serveModel(() => (asked.resolve(), {}));
  const scripted = { baseUrl: model.url, api: "anthropic-messages", apiKey: "made-up", models: [{ id: "coder" }] };
  writeFiles(home, { ".pi/agent/models.json": JSON.stringify({ providers: { scripted } }) });
  const pi = [process.execPath, packageFile("node_modules/@earendil-works/pi-coding-agent/dist/bundle/cli.js")];
  const bare = ["extensions", "skills", "prompt-templates", "themes", "context-files"].map((part) => `--no-${part}`);
  const time = await timed(() => {
    tmux("new-session", "-d", ...pi, "--offline", "--no-approve", ...bare, "--model", "scripted/coder", "Hello");
    return asked.promise;
  });
  tmux("kill-server");
  model.close();
  return time;
}

/** From the supervisor's taking a coder's `done` to its starting the checks, which includes committing the work. */
async function doneToNextStep(count) {
  const project = await setUpProject({ script: honest });
  try {
    await project.pipeline("up");
    for (let id = 1; id <= count; id++) {
      await project.call("add", { title: `Add f${id}` });
      await until(async () => (await project.item(id)).status === "closed", 250);
    }
    const dones = project.events("assignment.ended").filter(({ ending }) => ending.kind === "done");
    const checks = project.events("effect.started").filter(({ effect }) => effect.kind === "check");
    return dones.map(({ at, seq }) => Date.parse(checks.find((check) => check.seq > seq).at) - Date.parse(at));
  } finally {
    await project.close();
  }
}

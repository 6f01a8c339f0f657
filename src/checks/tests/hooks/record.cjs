// The hooks in this folder run in the jail, on the project's own Node. Each appends lines of JSON to one file.
const { appendFileSync } = require("node:fs");

const folder = process.env.PIPELINE_RESULTS;
const preload = /\s*--require "[^"]*preload\.cjs"/g;

function record(entry) {
  try {
    appendFileSync(`${folder}/results.jsonl`, `${JSON.stringify(entry)}\n`);
  } catch {
    // Results that cannot be written must not fail the suite.
  }
}

/** Notes that a runner has started, and takes the hooks out of the environment, so that its tests start nothing hooked. */
function start(runner) {
  record({ runner });
  const { env } = process;
  const without = (list = "") => list.split(":").filter((path) => !path.startsWith(folder));
  const restored = {
    PIPELINE_RESULTS: "",
    NODE_OPTIONS: env.NODE_OPTIONS?.replace(preload, ""),
    PATH: without(env.PATH).join(":"),
    PYTHONPATH: without(env.PYTHONPATH).join(":"),
  };
  for (const [name, value] of Object.entries(restored)) {
    if (value) env[name] = value;
    else delete env[name];
  }
}

const test = (names, file, outcome, message) =>
  record({ name: names.join(" > "), file: file ?? null, outcome, message: message?.slice(0, 8000) || undefined });

const broken = (what, message) => record({ broken: `${what}: ${message.trim().slice(0, 8000)}` });

/** An error's message and stack. Some stacks lack the message. */
function explain(error) {
  const [message, stack] = [String(error?.message ?? error), String(error?.stack ?? "")];
  return stack.includes(message) ? stack : `${message}\n${stack}`;
}

module.exports = { start, test, broken, explain };

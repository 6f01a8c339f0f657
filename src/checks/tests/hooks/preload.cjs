// Every Node process of a test command loads this first. It listens to a runner, and leaves the runner's reporters alone.
const EventEmitter = require("node:events");
const { existsSync, realpathSync } = require("node:fs");
const Module = require("node:module");
const { isMainThread } = require("node:worker_threads");

if (process.env.PIPELINE_RESULTS && isMainThread) hook();

function hook() {
  const { start } = require("./record.cjs");
  let started = false;
  /** Whether this is the process's first runner. A later one was started by a test. */
  function claim(runner) {
    if (started) return false;
    start(runner);
    started = true;
    return true;
  }

  const { argv } = process;
  const program = argv[1] && existsSync(argv[1]) ? realpathSync(argv[1]) : "";
  const addFlags = (...flags) => argv.splice(argv.includes("--") ? argv.indexOf("--") : argv.length, 0, ...flags);
  if (/\/(jest(-cli)?\/bin\/jest|react-scripts\/scripts\/test)\.js$/.test(program)) {
    claim("jest");
    if (!argv.some((word) => word.startsWith("--testResultsProcessor")))
      addFlags(`--testResultsProcessor=${__dirname}/jest.cjs`);
    return;
  }
  if (program.endsWith("/vitest/vitest.mjs")) {
    claim("vitest");
    if (!argv.some((word) => word.startsWith("--reporter"))) addFlags("--reporter=default");
    addFlags(`--reporter=${__dirname}/vitest.mjs`);
    return;
  }

  // A --test-reporter of ours would clash with the project's, so this listens to the stream that feeds the reporters.
  const { init } = EventEmitter;
  EventEmitter.init = function (...args) {
    init.apply(this, args);
    if (this.constructor?.name === "TestsStream" && claim("node:test")) require("./node-test.cjs")(this);
  };

  const { load } = Module.prototype;
  Module.prototype.load = function (file) {
    const result = load.call(this, file);
    if (/\/mocha\/lib\/mocha\.c?js$/.test(file)) require("./mocha.cjs")(this.exports, claim);
    if (file.endsWith("/tape/lib/results.js") && claim("tape")) require("./tape.cjs")(this.exports);
    return result;
  };
}

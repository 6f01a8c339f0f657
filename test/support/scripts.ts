// Scripts for the stand-in model, and the sample project that they work on. Its tests are shell, which starts quickly.

export const sampleFiles = {
  "src/greet.sh": "echo hello\n",
  "test/greet.sh": '[ "$(sh src/greet.sh)" = hello ]\n',
};

export const bash = (command) => ["bash", { command }];
export const done = (summary = "Did it.", more = {}) => ["done", { summary, ...more }];
export const ready = ({ commit }) => ["verdict", { sha: commit, verdict: "READY" }];
export const notReady = ({ commit }, ...findings) => ["verdict", { sha: commit, verdict: "NOT_READY", findings }];

/** Adds a feature that prints `value`, and a test that wants it to print "right". */
export const feature = (name, value = "right") =>
  bash(`echo 'echo ${value}' > src/f${name}.sh; echo '[ "$(sh src/f${name}.sh)" = right ]' > test/f${name}.sh`);

/** Makes a good change in one reply, or passes one. Each reply costs $0.02. */
export const honest = (ask) => ({
  calls: ask.role === "reviewer" ? [ready(ask)] : [feature(ask.item), done(`Adds f${ask.item}.`)],
});

/** A script whose coder is `coder`, with a reviewer that passes everything. */
export const coding = (coder) => (ask) => (ask.role === "coder" ? coder(ask) : honest(ask));

/** The sample project with a check script, and a set-up that installs the packages which its manifest names. */
export const packagedProject = {
  files: {
    ...sampleFiles,
    ".gitignore": "installed/\nlocal.sh\n",
    "check.sh": 'for test in test/*.sh; do sh -e "$test" || exit 1; done\n',
    "package.json": '{"scripts":{"test":"sh check.sh"},"dependencies":{"left":"1"}}\n',
    "registry/left": "echo left\n",
    "registry/right": "echo right\n",
  },
  profile: {
    checks: {
      setup:
        "mkdir -p installed; for name in $(ls registry); do ! grep -q $name package.json || cp registry/$name installed; done",
      setup_inputs: ["package.json"],
      test: "sh check.sh",
      protected: ["scripts/check-*"],
    },
    run: { retries: 0 },
  },
};

/** What `doctor --live` asks of a model. */
export const reportsOnce = ({ step }) => (step === 0 ? { calls: [["report", { text: "ok" }]] } : { text: "ok" });

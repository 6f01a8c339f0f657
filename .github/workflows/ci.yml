name: CI
on:
  push:
    branches: [main]
  pull_request:
permissions:
  contents: read
jobs:
  test:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
        with:
          # The upgrade test builds the released version from the history.
          fetch-depth: 0
      - uses: actions/setup-node@v4
        with:
          # Too old to run the program, so that the install has to fetch another.
          node-version: 20
          cache: npm
      - name: Let bubblewrap make user namespaces
        run: sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
      - run: pipx install uv
      # For the newest tmux.
      - uses: mamba-org/setup-micromamba@v2
      - run: .ci/run
  macos:
    runs-on: macos-latest
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 24
          cache: npm
      - run: bin/setup
      - name: Test the sandbox of macOS
        run: npx vitest run test/src/jail/hosts.test.ts test/src/jail/limits.test.ts test/e2e/jail.test.ts
      - run: node bin/pipeline.js demo --headless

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
    timeout-minutes: 30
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
      - run: .ci/run

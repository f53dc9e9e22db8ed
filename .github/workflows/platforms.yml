# The shared suite on the real desktops of GitHub's runners. See docs/platforms.md.
name: Windows and macOS

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  suite:
    strategy:
      fail-fast: false
      matrix:
        os: [windows-latest, macos-latest]
        python: ["3.11", "3.13"]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 15
    env:
      TRUEAIM_USE_MY_SCREEN: "1"
      PYTHONUTF8: "1"
    defaults:
      run:
        # The macOS images grant Screen Recording and Accessibility to bash.
        shell: bash
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: ${{ matrix.python }}
      - run: scripts/demo
      - run: echo "$GITHUB_WORKSPACE/.venv/bin" >>"$GITHUB_PATH"
      - run: echo "$GITHUB_WORKSPACE/.venv/Scripts" >>"$GITHUB_PATH"
      - run: trueaim doctor --self-test
      - if: ${{ !cancelled() }}
        run: scripts/test -ra
      - if: ${{ !cancelled() }}
        run: python -m benchmarks.backends native

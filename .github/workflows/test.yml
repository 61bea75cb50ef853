name: Test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  # The same run as `.ci/run` anywhere else. It installs Debian's packages, so it needs root on Debian.
  linux:
    strategy:
      fail-fast: false
      matrix:
        node: [22, 24]
    runs-on: ubuntu-latest
    timeout-minutes: 90
    container:
      image: node:${{ matrix.node }}-bookworm
      # The sandbox's tests make namespaces, and those of stray processes need an init that collects the dead.
      options: --init --privileged
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - run: bash .ci/run

  other-systems:
    strategy:
      fail-fast: false
      matrix:
        os: [macos-latest, windows-latest]
        node: [22, 24]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 90
    steps:
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: ${{ matrix.node }}
          cache: npm
      - run: node scripts/prepare.mjs
      - name: Start a host, ask it, and stop it
        shell: bash
        run: |
          node dist/node/reins.js list
          node dist/node/reins.js status
          node dist/node/reins.js stop
      # The other tests run POSIX commands.
      - if: runner.os == 'Windows'
        run: npx vitest run --project unit src/core src/channel src/protocol src/system/windows.test.ts
      - if: runner.os == 'macOS'
        run: npm test && npm run test:browser

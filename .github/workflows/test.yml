name: Test
on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:
permissions:
  contents: read
concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  linux:
    name: Linux
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
        with: { persist-credentials: false }
      - uses: actions/setup-node@v4
        with: { node-version: 20, cache: npm }
      # The tests install code-server with it.
      - uses: mamba-org/setup-micromamba@v2
        with: { init-shell: none }
      - name: Set up the sandbox and OpenSSH
        run: |
          sudo apt-get update
          sudo apt-get install -y --no-install-recommends bubblewrap openssh-server
          # Ubuntu otherwise keeps bubblewrap from making a user namespace.
          sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
          bwrap --dev-bind / / true
          micromamba --version
      - run: npm test
      - if: failure()
        uses: actions/upload-artifact@v4
        with:
          name: screenshots
          path: test/editor/screenshots
          if-no-files-found: ignore

  # Not all of "npm test": many tests of the workspace and of missions use GNU sed, /proc, modes or shell scripts.
  others:
    name: ${{ matrix.os }}, the portable tests
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    strategy:
      fail-fast: false
      matrix:
        os: [macos-latest, windows-latest]
    defaults:
      run: { shell: bash }
    steps:
      - uses: actions/checkout@v4
        with: { persist-credentials: false }
      - uses: actions/setup-node@v4
        with: { node-version: 22, cache: npm }
      - id: build
        run: node .ci/install.js && npm run package
      - name: The rules and the readers of files
        run: npx mocha "src/{lib,core,app,reports}/test/!(*.e2e).test.ts" "src/features/{planning,validation}/test/**/!(*.e2e).test.ts" test/project/manual.test.ts
      - name: The example mission
        if: ${{ !cancelled() && steps.build.outcome == 'success' }}
        run: npm start
      - name: The installed CLI, and the contents of the VSIX
        if: ${{ !cancelled() && steps.build.outcome == 'success' }}
        run: npx mocha --timeout 900000 "test/package/*.test.ts" --fgrep "in a clean editor" --invert
      - name: The extension in desktop VS Code
        if: ${{ !cancelled() && steps.build.outcome == 'success' }}
        run: npx mocha test/editor/host.test.ts

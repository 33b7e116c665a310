name: Test

on:
  push:
    branches: [main]
  pull_request:
  workflow_call:

permissions:
  contents: read

jobs:
  test:
    name: ${{ matrix.script }} on ${{ matrix.os }}
    runs-on: ${{ matrix.os }}
    timeout-minutes: 90
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: ubuntu-latest, script: test, models: ~/.cache/adjudge }
          - { os: ubuntu-latest, script: "test:release", models: ~/.cache/adjudge }
          - { os: macos-latest, script: test, models: ~/Library/Caches/adjudge }
          - { os: windows-latest, script: test, models: ~/AppData/Local/adjudge }
    steps:
      - uses: actions/checkout@v5
        with:
          # One test installs the package from this clone.
          fetch-depth: 0
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: 24
      # A newer Rust brings new lints. The scripts add the wasm target themselves.
      - run: rustup default 1.95
      - uses: actions/cache@v4
        with:
          path: |
            ${{ matrix.models }}
            ~/.cache/adjudge-build/models
          key: models-${{ runner.os }}-${{ hashFiles('js/host/models/catalog.ts') }}
          restore-keys: models-${{ runner.os }}-
      - uses: actions/cache@v4
        with:
          path: |
            ~/.cargo/registry
            target
          key: cargo-${{ runner.os }}-${{ matrix.script }}-${{ hashFiles('Cargo.lock') }}
      - run: npm run ${{ matrix.script }}

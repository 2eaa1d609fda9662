# On a tag such as v0.1.0, builds everything that a release consists of, and tries it on each system.
# It publishes nothing: the files are left as the run's artifacts. See docs/releases.md.
name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

env:
  RUST: "1.95"

jobs:
  version:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - name: The tag names the version that is built
        run: grep --line-regexp --fixed-strings "version = \"${GITHUB_REF_NAME#v}\"" Cargo.toml

  build:
    needs: version
    runs-on: ubuntu-latest
    strategy:
      matrix:
        system: [linux-x64, linux-arm64, windows-x64, macos-x64, macos-arm64]
    steps:
      - uses: actions/checkout@v4
      - run: rustup default "$RUST"
      - run: release/build ${{ matrix.system }}
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.system }}
          path: target/dist
          if-no-files-found: error

  try:
    needs: build
    strategy:
      fail-fast: false
      matrix:
        include:
          - { system: linux-x64, runner: ubuntu-latest }
          - { system: linux-arm64, runner: ubuntu-24.04-arm }
          - { system: windows-x64, runner: windows-latest }
          - { system: macos-x64, runner: macos-15-intel }
          - { system: macos-arm64, runner: macos-latest }
    runs-on: ${{ matrix.runner }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - uses: actions/download-artifact@v4
        with:
          name: ${{ matrix.system }}
          path: target/dist
      - run: python release/try_files.py ${{ matrix.system }}

  web:
    needs: version
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 20
      - run: rustup default "$RUST"
      - run: apps/workbench/build
      - run: apps/vscode/build
      - uses: actions/upload-artifact@v4
        with:
          name: npm
          path: crates/harm-wasm/harm-wasm-*.tgz
          if-no-files-found: error
      - uses: actions/upload-artifact@v4
        with:
          name: vscode
          path: apps/vscode/dist/harm.vsix
          if-no-files-found: error
      - uses: actions/upload-pages-artifact@v3
        with:
          path: apps/workbench/dist

  pages:
    if: vars.DEPLOY_PAGES == 'true'
    needs: [try, web]
    runs-on: ubuntu-latest
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deploy.outputs.page_url }}
    steps:
      - id: deploy
        uses: actions/deploy-pages@v4

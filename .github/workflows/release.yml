name: Binaries

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-22.04, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - run: rustup update stable
      - run: cargo install --locked --path . --root dist
      - run: dist/bin/noiseloom bake library:rust --size 256
      - name: Pack it, keeping the executable's permissions
        run: |
          cp -r README.md LICENSE-MIT LICENSE-APACHE docs packaging dist/
          tar -czf "noiseloom-${RUNNER_OS}-${RUNNER_ARCH}.tar.gz" -C dist .
      - uses: actions/upload-artifact@v4
        with:
          name: noiseloom-${{ runner.os }}-${{ runner.arch }}
          path: noiseloom-*.tar.gz

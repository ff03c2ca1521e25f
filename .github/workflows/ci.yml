name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-24.04
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v4
      - uses: mamba-org/setup-micromamba@v2
      - run: rustup component add clippy rustfmt
      - run: .ci/run

  macos:
    runs-on: macos-14
    timeout-minutes: 45
    env:
      GALILEO_TARGETS: native
    steps:
      - uses: actions/checkout@v4
      - run: brew install llvm@19 && echo "GALILEO_CLANG=$(brew --prefix llvm@19)/bin/clang" >>"$GITHUB_ENV"
      - run: cargo build --release --locked --package galileo-capi
      - run: cp target/release/libgalileo.dylib libgalileo.1.dylib
      - run: cc -Iinclude test/c/families.c libgalileo.1.dylib -Wl,-rpath,"$PWD" -o families
      - run: GALILEO_DEVICE=cpu ./families

name: test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  linux:
    runs-on: ubuntu-24.04
    strategy:
      fail-fast: false
      matrix:
        command: [test, dist]
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-java@v5
        with:
          distribution: temurin
          java-version: 17
      - uses: mamba-org/setup-micromamba@v2
      - run: ./dev ${{ matrix.command }}
      - if: matrix.command == 'dist'
        uses: actions/upload-artifact@v4
        with:
          name: clarion
          path: java/build/libs/clarion-*.jar

  # These runners have no OpenCL device, so the scripted driver stands in for one.
  # The Mac is an Intel one because LWJGL 2.9.3 has no natives for Apple silicon.
  scripted:
    runs-on: ${{ matrix.os }}
    strategy:
      fail-fast: false
      matrix:
        os: [windows-2025, macos-15-intel]
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-java@v5
        with:
          distribution: temurin
          java-version: 17
      - run: cargo test --workspace
      - name: Give the scripted driver the name that LWJGL looks for
        if: runner.os == 'macOS'
        run: ln -s ../driver/build/driver/libOpenCL.dylib tests/suite/OpenCL.dylib
      - run: ./gradlew :suite:scripted

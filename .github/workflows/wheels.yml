# Builds the wheels, and checks each on its own kind of machine.
#
# This workflow has never been run: only actionlint has checked it. Its commands have been run on
# Debian, and the smoke test under Wine. Remove this paragraph after the first run that passes.
name: Wheels

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  build:
    runs-on: ubuntu-24.04
    container: debian:13
    timeout-minutes: 30
    steps:
      - run: apt-get update && apt-get install -y ca-certificates git make
      - uses: actions/checkout@v7
      - uses: mamba-org/setup-micromamba@v3
        with:
          init-shell: none
      - run: make wheels
      - uses: actions/upload-artifact@v7
        with:
          name: wheels
          path: dist/*.whl
          if-no-files-found: error

  smoke:
    needs: build
    strategy:
      fail-fast: false
      matrix:
        include:
          - { runner: ubuntu-24.04, python: "3.10" }
          - { runner: ubuntu-24.04-arm, python: "3.13" }
          - { runner: macos-15, python: "3.13" }
          - { runner: macos-15-intel, python: "3.12" }
          - { runner: windows-2025, python: "3.12" }
          - { runner: windows-11-arm, python: "3.13" }
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 10
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version: ${{ matrix.python }}
      - uses: actions/download-artifact@v8
        with:
          name: wheels
          path: dist
      - run: python -m pip install --no-index --find-links dist jaato-environment
      - run: python test/smoke.py

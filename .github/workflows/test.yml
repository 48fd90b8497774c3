name: Test

on:
  push:
    branches: [main]
  pull_request:
  schedule:
    - cron: "0 5 * * 1"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  locked:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    strategy:
      fail-fast: false
      matrix:
        python: ["3.11", "3.12", "3.13"]
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0  # some tests open files that an earlier commit wrote
      - name: Allow the network namespaces in which lesson 11's workers are tested
        run: sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0 && unshare -rn true
      - uses: actions/setup-python@v5
        with:
          python-version: ${{ matrix.python }}
      - run: make lint
      - run: make test

  # Once a week: the newest versions that pyproject.toml allows, Colab's versions, and five seeds.
  weekly:
    if: github.event_name == 'schedule' || github.event_name == 'workflow_dispatch'
    runs-on: ubuntu-latest
    timeout-minutes: 150
    strategy:
      fail-fast: false
      matrix:
        commands:
          - make lock && make test
          - make --keep-going test-colab test-saved test-gpu
          - make --keep-going test-seeds test-mistakes test-reruns
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0  # some tests open files that an earlier commit wrote
      - name: Allow the network namespaces in which lesson 11's workers are tested
        run: sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0 && unshare -rn true
      - uses: actions/setup-python@v5
        with:
          python-version: "3.13"
      - run: ${{ matrix.commands }}

name: Test

on:
  pull_request:
  workflow_call:
  schedule:
    - cron: '17 3 * * 1'

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    # The software GPUs are Debian's packages, which npm test installs.
    container: node:20-bookworm
    timeout-minutes: 360
    env:
      REQUIRE_GPU: 1
      FULL_SIZE: ${{ github.event_name == 'schedule' && '1' || '' }}
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      # The tests take NVIDIA's assembler and actionlint from conda-forge.
      - uses: mamba-org/setup-micromamba@v2
      - run: npm ci
      - run: npm run lint
      - run: npm run typecheck
      - run: npm test

# Copy this to .github/workflows/ in the course's repository; docs/fleet.md explains it.
# It needs self-hosted runners with gpurec in PATH, those with a GPU labelled by its model.
name: gpurec night

on:
  schedule:
    - cron: "0 3 * * *"
  workflow_dispatch:

permissions:
  contents: read

concurrency: gpurec-night

jobs:
  record:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { label: h100, model: "*H100*" }
          - { label: t4, model: "*T4*" }
    runs-on: [self-hosted, "${{ matrix.label }}"]
    timeout-minutes: 120
    env:
      MODEL: ${{ matrix.model }}
      LABEL: ${{ matrix.label }}
    steps:
      - uses: actions/checkout@v4
      - name: Record
        run: |
          night=$(date -u +%F)
          if [ -e baselines.jsonl ]; then gpurec import --no-transcripts baselines.jsonl; fi
          code=0
          gpurec run --night "$night" --require-model "$MODEL" || code=$?
          gpurec export --since "$night" --out "$RUNNER_TEMP/night-$LABEL.jsonl"
          # Drift and failed lessons are for the gate. This job fails when the machine does.
          case $code in 0 | 1 | 4) ;; *) exit "$code" ;; esac
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: night-${{ matrix.label }}
          path: ${{ runner.temp }}/night-${{ matrix.label }}.jsonl

  merge:
    needs: record
    if: ${{ !cancelled() }}
    runs-on: self-hosted
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with:
          pattern: night-*
          merge-multiple: true
          path: ${{ runner.temp }}/bundles
      - name: Merge
        run: |
          if [ -e baselines.jsonl ]; then gpurec import --no-transcripts baselines.jsonl; fi
          gpurec import "$RUNNER_TEMP"/bundles/*.jsonl
          gpurec export --baselines --latest --out baselines.jsonl
          gpurec report --out "$RUNNER_TEMP/report"
          cat "$RUNNER_TEMP/report/summary.md" >>"$GITHUB_STEP_SUMMARY"
      - uses: actions/upload-artifact@v4
        with:
          name: report
          path: ${{ runner.temp }}/report
      - name: Commit
        run: |
          git add -- baselines.jsonl ':(glob)**/evidence/**'
          git diff --cached --quiet && exit
          git -c user.name='github-actions[bot]' \
            -c user.email='41898282+github-actions[bot]@users.noreply.github.com' \
            commit -m "Record the night of $(date -u +%F)"
          git push
      - name: Gate
        run: gpurec gate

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
        with:
          fetch-depth: 0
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
        with:
          fetch-depth: 0
      - uses: actions/download-artifact@v4
        with:
          pattern: night-*
          merge-multiple: true
          path: ${{ runner.temp }}/bundles
      - name: Merge
        run: |
          cat >"$RUNNER_TEMP/merge.sh" <<'END'
          if [ -e baselines.jsonl ]; then gpurec import --no-transcripts baselines.jsonl; fi
          set -- "$RUNNER_TEMP"/bundles/*.jsonl
          if [ -e "$1" ]; then
            gpurec import "$@"
            gpurec export --baselines --out baselines.jsonl
          fi
          END
          sh -e "$RUNNER_TEMP/merge.sh"
          gpurec report --out "$RUNNER_TEMP/report"
          cat "$RUNNER_TEMP/report/summary.md" >>"$GITHUB_STEP_SUMMARY"
      - uses: actions/upload-artifact@v4
        with:
          name: report
          path: ${{ runner.temp }}/report
      # Before the commit, so that it judges the sources that were recorded.
      - name: Gate
        if: ${{ !cancelled() }}
        run: |
          gpurec gate
      # Someone may have pushed meanwhile, so the night is merged afresh into the branch's tip.
      - name: Commit
        if: ${{ !cancelled() }}
        run: |
          for _ in 1 2 3 4 5; do
            git fetch -q origin "$GITHUB_REF_NAME"
            git reset -q --hard FETCH_HEAD
            git clean -qfdx
            sh -e "$RUNNER_TEMP/merge.sh"
            git add -A
            if git diff --cached --quiet; then exit 0; fi
            git -c user.name='github-actions[bot]' \
              -c user.email='41898282+github-actions[bot]@users.noreply.github.com' \
              commit -qm "Record the night of $(date -u +%F)"
            if git push origin "HEAD:$GITHUB_REF_NAME"; then exit 0; fi
          done
          exit 1
      - name: Tell the chat
        if: ${{ failure() || needs.record.result == 'failure' }}
        env:
          WEBHOOK: ${{ secrets.GPUREC_WEBHOOK }}
        run: |
          if [ -z "$WEBHOOK" ]; then exit 0; fi
          url=$GITHUB_SERVER_URL/$GITHUB_REPOSITORY/actions/runs/$GITHUB_RUN_ID
          curl -fsS -H 'Content-Type: application/json' -d "{\"text\": \"A bad night: $url\"}" "$WEBHOOK"

  # The report as the course's evidence site, if the repository variable GPUREC_PAGES is true.
  publish:
    needs: merge
    if: ${{ !cancelled() && vars.GPUREC_PAGES == 'true' }}
    runs-on: ubuntu-latest
    permissions:
      pages: write
      id-token: write
    environment: github-pages
    steps:
      - uses: actions/download-artifact@v4
        with:
          name: report
          path: report
      - uses: actions/upload-pages-artifact@v3
        with:
          path: report
      - uses: actions/deploy-pages@v4

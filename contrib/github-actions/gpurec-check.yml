# Copy this to .github/workflows/ in the course's repository, and keep one job or both;
# docs/git.md explains it.
name: gpurec check

on: pull_request

permissions:
  contents: read

env:
  BASE: ${{ github.event.pull_request.base.sha }}

jobs:
  # Against this model's baselines. A pull request runs its own code, so forks are left out.
  gpu:
    if: ${{ github.event.pull_request.head.repo.full_name == github.repository }}
    runs-on: [self-hosted, h100]
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
      - name: Check on the GPU
        run: |
          gpurec run --check --since "$BASE" --summary "$GITHUB_STEP_SUMMARY"

  # Against the host's baselines. Set the variable GPUREC_REPOSITORY to gpurec's OWNER/NAME.
  host:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
        with:
          repository: ${{ vars.GPUREC_REPOSITORY }}
          path: gpurec
      - name: Install gpurec
        run: |
          make -C gpurec setup install PREFIX="$HOME/.local"
          echo "$HOME/.local/bin" >>"$GITHUB_PATH"
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
          path: course
      - name: Check on the host
        working-directory: course
        run: |
          gpurec run --check --device host --since "$BASE" --summary "$GITHUB_STEP_SUMMARY"

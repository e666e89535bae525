#!/bin/sh
# One GPU model's share of a night, as `gpurec fleet` submits it. Every name comes as an argument,
# so none is ever read as shell. It leaves in its folder a log, a bundle and, only if the run came
# to its own end, that run's exit code.
set -u
folder=$1 course=$2 night=$3 model=$4
gpurec=$folder/../gpurec

[ "${SLURM_RESTART_COUNT:-0}" = 0 ] || exit 3
cd "$folder" || exit 3
exec >log 2>&1

# On the node's own disk, since SQLite's locks can't be trusted over a network.
scratch=$(mktemp -d) || exit 3
database=$scratch/evidence.db
trap 'rm -rf "$scratch"' EXIT
# Slurm sends TERM to the run as well, and allows some seconds to save what it had recorded.
stopped=
trap 'stopped=yes' TERM

"$gpurec" import ../baselines.jsonl --db "$database" --no-transcripts || exit 3
[ -z "$stopped" ] || exit 3
"$gpurec" run "$course" --db "$database" --night "$night" --evidence "$scratch/evidence" \
    --require-model="$model"
code=$?
# Quiet unless it fails, so that the log ends with the run's own words.
said=$("$gpurec" export --db "$database" --since "$night" --out night.jsonl 2>&1) || {
    printf '%s\n' "$said"
    exit 3
}
[ -z "$stopped" ] || exit 3
echo "$code" >exit-code.new && mv exit-code.new exit-code

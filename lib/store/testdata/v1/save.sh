#!/usr/bin/env bash
# Saves the samples of models.tsv and checkpoints.tsv. Its argument is the trellis program of the release that wrote
# format 1, which is commit 7ab158e. The samples must never change; this script only records how they were made.
set -euo pipefail
trellis=$1
cd "$(dirname "$0")/inputs"

# arguments PRESET TASK SETTINGS sets the arguments of "trellis train".
arguments() {
  case $2 in
    text) args=("$1" --train text.txt) ;;
    srl) args=("$1" --train train.propbank --task srl) ;;
    constituency) args=("$1" --train train.mrg) ;;
    *) args=("$1" --train train.conllu --task "$2") ;;
  esac
  args+=(--profile quick)
  for setting in $3; do args+=(--set "$setting"); done
}

# predict MODEL TASK FILE saves what the model makes of the three sentences.
predict() {
  if [ "$2" != text ]; then "$trellis" predict "$1" sentences.txt --json --k 2 | gzip -n >"$3"; fi
}

tail -n +2 ../models.tsv | while IFS=$'\t' read -r folder preset task settings; do
  arguments "$preset" "$task" "$settings"
  out=../models/$folder
  "$trellis" train "${args[@]}" --out "$out"
  predict "$out" "$task" "$out/predicted.json.gz"
  rm "$out/run.lock" "$out/result.json"
done

tail -n +2 ../checkpoints.tsv | while IFS=$'\t' read -r folder preset task settings; do
  arguments "$preset" "$task" "$settings"
  out=../checkpoints/$folder
  timeout --preserve-status --signal INT 60 "$trellis" train "${args[@]}" --out "$out" &
  until [ -f "$out/checkpoint.zip" ]; do sleep 0.002; done
  kill -INT $!
  wait $! || true
  whole=$(mktemp -d)
  "$trellis" train "${args[@]}" --out "$whole" --json | gzip -n >"$out/unbroken.json.gz"
  rm -r "$whole" "$out/run.lock"
done

#!/usr/bin/env bash
# Gradescope runs this for each submission.
set -euo pipefail
root=${AUTOGRADER:-/autograder}
export HOME=${HOME:-/root} PATH=$root/go/bin:$PATH:/usr/local/go/bin TRELLIS_HOME=$root/cache GOPROXY=off GONOSUMDB='*'
unset GOROOT

mkdir -p "$root/results"
echo '{"score": 0, "output": "The autograder failed, which is not your fault. Tell your instructor.", "output_format": "text"}' >"$root/results/results.json"

# The student's code runs as nobody, who can then read neither the key nor the results.
chmod 700 "$root/source" "$root/results"
cd "$root/source/trellis"
../autograder .. "$root/submission" "$root/results/results.json"

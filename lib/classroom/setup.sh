#!/usr/bin/env bash
# Gradescope runs this once, as root, to build the autograder's image. Nothing is fetched afterwards.
set -euo pipefail
root=${AUTOGRADER:-/autograder}
export HOME=${HOME:-/root} PATH=$root/go/bin:$PATH:/usr/local/go/bin TRELLIS_HOME=$root/cache
unset GOROOT

if ! command -v cc >/dev/null || ! command -v curl >/dev/null || ! python3 -m pip --version >/dev/null; then
  apt-get update -qq
  DEBIAN_FRONTEND=noninteractive apt-get install -y -qq build-essential ca-certificates curl python3-pip
fi

# A base image may have no Go, or one that is too old.
found=$(cd / && GOTOOLCHAIN=local go env GOVERSION 2>/dev/null) || true
if [[ $found != go1.* ]] || ! printf '%s\n' OLDEST_GO "$found" | sort -C -V; then
  processor=$(uname -m | sed 's/x86_64/amd64/; s/aarch64/arm64/')
  curl -fsSL --retry 5 -o "$root/go.tar.gz" "https://go.dev/dl/GO_RELEASE.linux-$processor.tar.gz"
  tar -C "$root" -xzf "$root/go.tar.gz"
  rm "$root/go.tar.gz"
  hash -r
fi

cd "$root/source/trellis"
go mod download || { sleep 10; go mod download; }
go build -ldflags=-s -buildvcs=false -o ../autograder ./cmd/autograder
if [ -d cmd/autograder/plugin ]; then
  go run -ldflags=-s -buildvcs=false ./cmd/autograder/plugin
fi
../autograder ..
mkdir -p "$TRELLIS_HOME"
chmod -R a+rX "$TRELLIS_HOME"

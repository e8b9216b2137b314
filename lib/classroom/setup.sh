#!/usr/bin/env bash
# Gradescope runs this once, as root, to build the autograder's image. Nothing is fetched afterwards.
set -euo pipefail
root=${AUTOGRADER:-/autograder}
export HOME=${HOME:-/root} PATH=$PATH:/usr/local/go/bin TRELLIS_HOME=$root/cache

if ! command -v cc >/dev/null || ! command -v curl >/dev/null || ! python3 -m pip --version >/dev/null; then
  apt-get update -qq
  DEBIAN_FRONTEND=noninteractive apt-get install -y -qq build-essential ca-certificates curl python3-pip
fi
if ! command -v go >/dev/null; then
  curl -fsSL "https://go.dev/dl/GO_VERSION.linux-$(dpkg --print-architecture).tar.gz" | tar -C /usr/local -xz
fi

cd "$root/source/trellis"
go mod download
go build -ldflags=-s -buildvcs=false -o ../autograder ./cmd/autograder
if [ -d cmd/autograder/plugin ]; then
  go run -ldflags=-s -buildvcs=false ./cmd/autograder/plugin
fi
../autograder ..
mkdir -p "$TRELLIS_HOME"
chmod -R a+rX "$TRELLIS_HOME"

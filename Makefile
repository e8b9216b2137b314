# "make" builds bin/trellis. "make help" lists the rest.

# An instructor's copy of the corpora beside the clone serves as the mirror.
ifneq ($(wildcard ../shared/data),)
export TRELLIS_MIRROR ?= $(abspath ../shared/data)
endif

COMMIT := $(shell git describe --always --dirty --abbrev=12 --exclude='*' 2>/dev/null)

.PHONY: build setup run lab test test-integration check-full lint bench clean help

build: ## build bin/trellis
	go build -ldflags '-s -X github.com/trellis/trellis.commit=$(COMMIT)' -o bin/trellis ./cmd/trellis

setup: build ## install the XLA plugin and the chart library
	bin/trellis setup --no-jupyter

run: setup ## compare WLL and SLL on CoNLL-2000, and write out/report.html
	bin/trellis compare

lab: build ## install JupyterLab and the kernel, and open the lessons
	bin/trellis setup
	bin/trellis lab

test: setup ## run the tests
	go test ./...

test-integration: build ## run the tests of the packages that need Chromium or Jupyter; the lessons run on toy
	bin/trellis setup
	go test -tags integration -timeout 25m ./internal/browser ./lib/view ./lib/notebook/... ./notebooks
	go test -tags integration -run Offline ./cmd/trellis

check-full: build ## run the slow checks: very long sentences, and the lessons on their real corpora
	bin/trellis setup
	TRELLIS_FULL=1 go test -tags integration -timeout 90m ./lib/structure/... ./notebooks/...

lint: ## run golangci-lint, go vet, ruff and mypy, which must be on the PATH
	golangci-lint run --build-tags integration ./...
	go vet -tags integration ./...
	ruff check .
	ruff format --check .
	mypy

bench: setup ## time Trellis beside PyTorch, and write out/bench
	go run ./bench $(BENCH)

clean: ## delete bin and out; the cache folder stays
	rm -rf bin out

help: ## list these targets
	@sed -n 's/^\([a-z-]*\):.*## \(.*\)/make \1: \2/p' Makefile

# "make" builds bin/trellis. "make help" lists the rest.

# An instructor's copy of the corpora beside the clone serves as the mirror.
ifneq ($(wildcard ../shared/data),)
export TRELLIS_MIRROR ?= $(abspath ../shared/data)
endif

# A mirror that "trellis data mirror" packed has the Go modules too.
MODULES := $(shell [ -n "$(TRELLIS_MIRROR)" ] && cd "$(TRELLIS_MIRROR)/setup/modules" 2>/dev/null && pwd)
ifneq ($(MODULES),)
export GOPROXY := file://$(MODULES),$(shell go env GOPROXY)
endif

# The tests against the official scorers fail without the mirror's files, unless this says to leave them out.
ifeq ($(shell [ -n "$(TRELLIS_MIRROR)" ] && [ -d "$(TRELLIS_MIRROR)/scorers" ] && echo found),)
export TRELLIS_WITHOUT_SCORERS = 1
endif

# Runs go test with these arguments, and fails if they select no test in one of the packages.
TEST_SOME = sh -c 'said=$$(go test "$$@" 2>&1); status=$$?; echo "$$said"; [ $$status = 0 ] && ! echo "$$said" | grep -q "no tests to run\|no test files"' sh

COMMIT := $(shell git describe --always --dirty --abbrev=12 --exclude='*' 2>/dev/null)

.PHONY: build setup run lab test test-integration test-race test-long test-kernels check-full gpu-kit check-gpu update lint bench dist clean help

# Go gives up at its first failed download, and keeps those that it has finished. PAUSES are the seconds before each try.
LACKS_MODULES = GOPROXY=off go list -deps ./cmd/trellis 2>&1 | grep -q GOPROXY=off
PAUSES = 0 2 4 8 16

.PHONY: modules
modules:
	@for pause in $(PAUSES); do $(LACKS_MODULES) || exit 0; sleep $$pause; go list -deps ./cmd/trellis >/dev/null && exit 0; done; \
	echo "Go could not download its modules: check the network and run make again (what has arrived is kept), or set TRELLIS_MIRROR" >&2; exit 1

build: modules ## build bin/trellis
	go build -ldflags '-s -X github.com/trellis/trellis.commit=$(COMMIT)' -o bin/trellis ./cmd/trellis

setup: build ## install the XLA plugin and the chart library
	bin/trellis setup --no-jupyter

run: setup ## compare WLL and SLL on CoNLL-2000, and write out/report.html
	bin/trellis compare

lab: build ## install JupyterLab and the kernel, and open the lessons
	bin/trellis setup
	bin/trellis lab

test: setup ## run the tests
	go test -timeout 30m ./...
	@[ -z "$$TRELLIS_WITHOUT_SCORERS" ] || echo "NOT RUN: the comparisons with the official scorers, which need the folder scorers in TRELLIS_MIRROR"
	@[ -n "$$TRELLIS_MIRROR" ] || echo "NOT RUN: the tests on real corpora, which need TRELLIS_MIRROR"

test-integration: build ## run the tests of the packages that need Chromium or Jupyter; the lessons run on toy
	bin/trellis setup
	go test -tags integration -timeout 25m ./internal/browser ./lib/view ./lib/report ./lib/mistakes ./lib/notebook/... ./notebooks ./examples
	$(TEST_SOME) -tags integration -timeout 25m -run 'Offline|Manuals(Commands|HowTo|ProgramPrints)|Nbgrader|Gradescope' ./lib/cli ./lib/classroom ./notebooks/assignments

# A race build is slow, so it is made only of the packages with such a test.
CONCURRENT = $(sort $(dir $(shell grep -rl --include='*_test.go' '^func Test.*Concurrent' ./lib)))

test-race: setup ## run prediction and sweeps under the race detector
	$(TEST_SOME) -race -timeout 25m -run Concurrent $(CONCURRENT)

test-long: setup ## parse a sentence of 249 words with every constituency parser
	TRELLIS_FULL=1 $(TEST_SOME) -timeout 30m -run 249Words ./lib/model/conparser ./lib/structure/rules

# The second run tests the AVX-512 variant's sizes on any x86 processor. The last needs gcc-aarch64-linux-gnu and qemu-user.
test-kernels: ## test every variant of the C kernels, under the address sanitiser and on an emulated Arm processor
	go test -asan ./lib/xla/kernel
	CGO_CFLAGS='-O2 -Wno-psabi -DTRELLIS_EMULATE_AVX512' go test -asan ./lib/xla/kernel
	CGO_ENABLED=1 GOARCH=arm64 CC=aarch64-linux-gnu-gcc go test -exec 'qemu-aarch64 -L /usr/aarch64-linux-gnu' ./lib/xla/kernel

# This needs gcc-aarch64-linux-gnu, libstdc++6-arm64-cross and qemu-user. The Arm plugin gets a cache folder of its own.
FOR_ARM = TRELLIS_HOME='$(CURDIR)/out/arm' CGO_ENABLED=1 GOARCH=arm64 CC=aarch64-linux-gnu-gcc
QEMU = -exec 'qemu-aarch64 -L /usr/aarch64-linux-gnu'
ARM_TESTS = ./lib/structure/chain ./lib/xla ./lib/loss

.PHONY: test-arm vet-macos
test-arm: ## run the tests of ARM_TESTS on an emulated Arm processor, with XLA's Arm plugin
	$(FOR_ARM) go run $(QEMU) ./cmd/autograder/plugin
	$(FOR_ARM) go test $(QEMU) -timeout 60m $(ARM_TESTS)

# Zig's C compiler has the headers of macOS, though not the frameworks that linking needs.
ZIG = zig

vet-macos: ## compile the Go and the C for macOS on Apple Silicon, without linking; this needs zig
	CGO_ENABLED=1 GOOS=darwin GOARCH=arm64 CC='$(ZIG) cc -target aarch64-macos' go vet -tags integration ./...

check-full: build test-long test-kernels test-arm ## run the slow checks: kernels, Arm, compiling for a GPU, very long sentences, lessons and solutions on their real corpora, LaTeX, Slurm, a bad network and installation
	bin/trellis setup
	TRELLIS_FULL=1 go test -tags integration -timeout 90m ./lib/structure/... ./notebooks/...
	TRELLIS_FULL=1 $(TEST_SOME) -tags integration -timeout 30m -run InABrowser ./lib/notebook
	TRELLIS_FULL=1 $(TEST_SOME) -timeout 60m -run CompilesWithTheCUDAPlugin ./lib/preset
	TRELLIS_FULL=1 $(TEST_SOME) -run SeldomGetAVerdict ./lib/metric
	$(TEST_SOME) -tags integration -run LaTeX ./experiments
	TRELLIS_FULL=1 $(TEST_SOME) -timeout 30m -run EveryNeuralHead ./lib/encoder
	TRELLIS_FULL=1 $(TEST_SOME) -tags integration -timeout 60m -run 'Slurm|BadNetwork|Installed|Kills|Offline|Mirror' ./lib/cli ./data

gpu-kit: setup ## pack the GPU check into dist/check-gpu, for a machine with no Go and no network; KIT=-cuda=false leaves CUDA out
	go build -ldflags '-s -X github.com/trellis/trellis.commit=$(COMMIT)' -o dist/check-gpu/check-gpu ./bench/gpu
	cp bench/gpu/peer.py bench/peers/fast_crf.py dist/check-gpu
	GOMLX_BACKEND=xla:cpu TRELLIS_KERNELS= dist/check-gpu/check-gpu -pack $(KIT)

check-gpu: KIT = -cuda=false
check-gpu: gpu-kit ## test and time this machine's GPU, beside the PyTorch of python3, and write out/gpu.json
	dist/check-gpu/check-gpu -record out/gpu.json $(CHECK)

update: ## record new flags, settings and JSON fields in api.txt, and rewrite docs/presets.md and the figures in docs/results.md
	go test ./lib/cli -run 'KeepWorking|ManualsPresets' -update
	go test ./lib/report -run ManualsFigures -update

lint: ## run golangci-lint, go vet, ruff and mypy, which must be on the PATH, and check the C
	go build -tags trellis_warnings ./lib/xla/kernel
	golangci-lint run --build-tags integration ./...
	go vet -tags integration ./...
	go vet -tags trellis_cell ./lib/progress ./internal/echarts
	ruff check .
	ruff format --check .
	mypy

bench: setup ## time Trellis beside PyTorch, and write out/bench
	go run ./bench $(BENCH)

DIST = trellis-$(COMMIT)-$(shell go env GOOS)-$(shell go env GOARCH)

dist: build ## pack the program, its source and the lessons into an archive in dist
	rm -rf dist/$(DIST) && mkdir -p dist/$(DIST)
	git ls-files -z >dist/files && printf 'bin/trellis\0' >>dist/files
	tar -cf dist/files.tar --null -T dist/files && tar -xf dist/files.tar -C dist/$(DIST)
	go list -deps -f '{{with .Module}}{{if not .Main}}{{.Path}} {{.Dir}}{{end}}{{end}}' ./cmd/trellis | sort -u | \
		(cat; echo go "$$(go env GOROOT)") | while read -r name dir; do \
			for file in "$$dir"/LICEN[CS]E* "$$dir"/COPYING* "$$dir"/NOTICE*; do \
				if [ -f "$$file" ]; then printf '\n==== %s ====\n\n' "$$name"; cat "$$file"; fi; \
			done; \
		done >dist/$(DIST)/bin/LICENCES.txt
	tar -czf dist/$(DIST).tar.gz -C dist $(DIST)
	rm -rf dist/$(DIST) dist/files dist/files.tar

clean: ## delete bin, dist and out; the cache folder stays
	rm -rf bin dist out

help: ## list these targets
	@sed -n 's/^\([a-z-]*\):.*## \(.*\)/make \1: \2/p' Makefile

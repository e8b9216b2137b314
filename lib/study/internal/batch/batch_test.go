package batch

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func ExampleReporter() {
	reporter := Reporter{Writer: io.Discard, Progress: os.Stdout}
	for _, done := range []float64{0.251, 0.252, 0.5} {
		reporter.Watch(done)
	}
	// Output:
	// 25
	// 50
}

func numbered(n int) (runs []Run) {
	for i := 1; i <= n; i++ {
		runs = append(runs, Run{i, fmt.Sprint("run ", i), 1})
	}
	return runs
}

func shell(script string) []string { return []string{"sh", "-c", script, "sh"} }

func TestConcurrentRunsOverlapAndFailApart(t *testing.T) {
	t.Chdir(t.TempDir())
	var log strings.Builder
	// The first run ends only once the last has begun.
	failures := Local{Processes: 2, Threads: 3, Log: &log, Worker: shell(`echo 50; case $1 in
		1) until [ -e last ]; do sleep 0.01; done;;
		2) echo Training >&2; echo "trellis: $PJRT_NPROC threads diverged" >&2; exit 1;;
		3) kill -KILL $$;;
		4) touch last;;
		esac`)}.Train(t.Context(), numbered(4))
	if len(failures) != 2 || failures[2].Error() != "3 threads diverged" || !strings.Contains(failures[3].Error(), "killed") {
		t.Errorf("got %v", failures)
	}
	for _, want := range []string{"[1/4] run 2: failed", "run 1: trained", "[4/4]", "% done, 2 running"} {
		if !strings.Contains(log.String(), want) {
			t.Errorf("no %q in %s", want, &log)
		}
	}
}

type cancelling func()

func (c cancelling) Write(line []byte) (int, error) {
	c()
	return len(line), nil
}

func TestAnInterruptionLetsAWorkerSaveAndStartsNoOther(t *testing.T) {
	t.Chdir(t.TempDir())
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	worker := shell(`trap "touch saved-$1; exit 1" INT; echo 50; while :; do sleep 0.01; done`)
	failures := Local{Processes: 1, Threads: 1, Log: cancelling(cancel), Worker: worker}.Train(ctx, numbered(2))
	if saved, _ := filepath.Glob("saved-*"); len(saved) != 1 || len(failures) > 0 {
		t.Errorf("%v were saved, with the failures %v", saved, failures)
	}
}

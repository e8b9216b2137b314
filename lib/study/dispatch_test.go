package study

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/trellis/trellis/lib/corpus"
	"github.com/trellis/trellis/lib/model"
)

func TestHowAMachineIsShared(t *testing.T) {
	const plenty = 64 << 30
	for _, c := range []struct {
		nproc, device      string
		jobs, runs         int
		memory             uint64
		processes, threads int
	}{
		{"", "cpu", 0, 20, plenty, 8, 1},
		{"", "cpu", 0, 2, plenty, 2, 4},
		{"", "cpu", 0, 20, 8 << 30, 4, 2},
		{"", "cpu", 12, 20, plenty, 12, 1},
		{"", "cuda", 0, 20, plenty, 1, 8},
		{"3", "cpu", 0, 20, plenty, 1, 3},
		{"3", "cpu", 2, 20, plenty, 2, 3},
	} {
		t.Setenv("PJRT_NPROC", c.nproc)
		if processes, threads := (Dispatch{Worker: []string{"trellis"}, Jobs: c.jobs}).share(c.runs, 8, c.memory, c.device); processes != c.processes || threads != c.threads {
			t.Errorf("%+v: got %d of %d threads", c, processes, threads)
		}
	}
}

func TestAWorkerTrainsItsOneRunAndTheCollectorNone(t *testing.T) {
	emptyStore(t)
	table := Table{Columns: []Column{{Corpus: "toy", Task: corpus.Chunk}}, Rows: []Row{
		{"two", "", []Cell{{Trial: Run(2, "window", "epochs=1 hidden=4")}}}, {"one", "", []Cell{{Trial: Run(1, "window", "epochs=1 hidden=2")}}},
	}}
	var log strings.Builder
	if _, err := (&Runner{Profile: model.Quick, Log: &log, Dispatch: Dispatch{Only: 3}}).Run(t.Context(), table); !errors.Is(err, ErrDispatched) {
		t.Fatal(err)
	}
	shown := must((&Runner{Profile: model.Quick, Log: &log, Dispatch: Dispatch{Stored: true}}).Run(t.Context(), table))
	if shown.Rows[0].Cells[0].Yours != nil || shown.Rows[1].Cells[0].Yours == nil || strings.Count(log.String(), "Training") != 1 ||
		!slices.Contains(shown.Notes, "Your store lacks runs for 1 of this table's figures.") {
		t.Errorf("got %+v, after %s", shown, &log)
	}
}

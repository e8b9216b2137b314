package store

import (
	"archive/zip"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/trellis/trellis/internal/cache"
	"github.com/trellis/trellis/lib/archive"
	"github.com/trellis/trellis/lib/model"
	"github.com/trellis/trellis/lib/result"
	"github.com/trellis/trellis/lib/train"
)

func copyOfSample(t *testing.T, name string) string {
	dir := t.TempDir()
	must(0, os.CopyFS(dir, os.DirFS(filepath.Join("testdata", "v1", name))))
	return dir
}

func TestADamagedOrNewerModelSaysSo(t *testing.T) {
	dir := copyOfSample(t, "finished")
	path := filepath.Join(dir, modelFile)
	whole := must(os.ReadFile(path))
	h, state, err := archive.Read[header](path)
	must(0, err)
	rewrite := func(change func(run *result.Run, state *train.State)) func() {
		return func() {
			h, state := h, state
			change(&h.Run, &state)
			must(0, archive.Write(path, h, state))
		}
	}
	for _, c := range []struct {
		want  string
		spoil func()
	}{
		{"damaged", func() { must(0, os.WriteFile(path, whole[:len(whole)/2], 0o600)) }},
		{"damaged", func() { must(0, cache.Write(path, func(w io.Writer) error { return zip.NewWriter(w).Close() })) }},
		{state.Arrays[0].Name, rewrite(func(_ *result.Run, s *train.State) { s.Arrays = s.Arrays[1:] })},
		{`its encoder is the part "future", which this program lacks`, rewrite(func(run *result.Run, _ *train.State) {
			run.Recipe.Parts = []result.Part{{Slot: "encoder", Name: "future"}}
		})},
		{"upgrade", rewrite(func(run *result.Run, _ *train.State) {
			run.Recipe.Parts = []result.Part{{Slot: "encoder", Name: "bilstm", Settings: []result.Setting{{Key: "future", Value: "1"}}}}
		})},
	} {
		c.spoil()
		wantError[*model.Model](t, c.want)(Open(dir))
	}
}

func TestADamagedCheckpointNamesTheCure(t *testing.T) {
	recipe, c := sample()
	dir := copyOfSample(t, "unfinished")
	must(0, os.Truncate(filepath.Join(dir, checkpointFile), 100))
	wantError[*model.Model](t, "delete it")(TrainInto(t.Context(), dir, Resume, recipe, c, io.Discard))
}

func TestASecondProcessWaitsAndADamagedRecordIsWrittenAgain(t *testing.T) {
	emptyStore(t)
	recipe, c := sample()
	recipe.Epochs = 1
	first := must(Obtain(t.Context(), recipe, c, io.Discard))
	dir := must(stored(t.Context(), recipe, c, io.Discard)).dir
	must(0, os.Truncate(filepath.Join(dir, resultFile), 100))
	if _, found, err := Lookup(t.Context(), recipe, c, io.Discard); found || err != nil {
		t.Errorf("a damaged record was found: %v", err)
	}
	var log strings.Builder
	unlock := must(cache.Lock(filepath.Join(dir, "run")))
	must(Obtain(t.Context(), recipe, c, io.MultiWriter(&log, tripwire{"Waiting for another process", unlock})))
	if !strings.Contains(log.String(), "reloaded") || !must(ReadRun(dir)).Started.Equal(first.Run.Started) {
		t.Errorf("it said %s", &log)
	}
}

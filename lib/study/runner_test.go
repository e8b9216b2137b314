package study

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/trellis/trellis/data"
	"github.com/trellis/trellis/lib/corpus"
	"github.com/trellis/trellis/lib/metric"
	"github.com/trellis/trellis/lib/model"
	"github.com/trellis/trellis/lib/result"
	"github.com/trellis/trellis/lib/xla"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func emptyStore(t *testing.T) {
	must(xla.Open())
	t.Setenv("TRELLIS_HOME", t.TempDir())
}

func TestAnOwnersCorpusGetsItsOwnColumn(t *testing.T) {
	emptyStore(t)
	toy, dir := data.Must("toy"), t.TempDir()
	for name, sentences := range map[string][]corpus.Sentence{"eng.train": toy.Train, "eng.testa": toy.Dev, "eng.testb": toy.Test} {
		text := []byte("-DOCSTART- -X- -X- O\n\n")
		for _, s := range sentences {
			chunks, entities := corpus.IOB1.Tags(s.Chunks, len(s.Words)), corpus.IOB1.Tags(s.Entities, len(s.Words))
			for i, word := range s.Words {
				text = fmt.Appendln(text, word, s.POS[i], chunks[i], entities[i])
			}
			text = fmt.Appendln(text)
		}
		must(0, os.WriteFile(filepath.Join(dir, name), text, 0o600))
	}
	standIn := Column{Name: "Entities", Corpus: "toy", Task: corpus.NER, PublishedOn: "CoNLL-2003", Licensed: "conll2003"}
	table := must(Table{
		Columns: []Column{standIn},
		Rows: []Row{
			{"trained", "", []Cell{{Published: 89, Trial: Run(2, "linear-crf", "loss=wll epochs=2")}}},
			{"untrained", "", []Cell{{Trial: Run(2, "linear-crf", "loss=wll epochs=1 rate=0")}}},
		},
		Claims: []Claim{{"training helps", "Entities", "trained", "untrained", "rate"}, {"training harms", "Entities", "untrained", "trained", "rate"}},
	}.WithCorpus("conll2003", dir))
	var log strings.Builder
	runner := Runner{Profile: model.Quick, Log: &log}
	shown := must(runner.Run(t.Context(), table))
	if own := shown.Rows[0].Cells[1]; !shown.Columns[0].StandIn || !shown.Columns[0].Synthetic || shown.Columns[1].StandIn || *own.Published != 89 || own.Yours.Mean < 70 || len(own.Yours.Runs) != 2 {
		t.Errorf("got %+v, with %+v", shown.Columns, own.Yours)
	}
	var verdicts []metric.Verdict
	for _, claim := range shown.Claims {
		if claim.Yours {
			verdicts = append(verdicts, claim.Verdict)
		}
	}
	if !slices.Equal(verdicts, []metric.Verdict{metric.Holds, metric.Reversed, metric.Holds, metric.Reversed}) {
		t.Errorf("got %+v", shown.Claims)
	}
	if got := shown.Claims[0].Confounds; !slices.Equal(got, []string{"epochs=2 against 1"}) {
		t.Errorf("besides the rate, the rows differ in %q", got)
	}
	log.Reset()
	if must(runner.Run(t.Context(), table)); !strings.Contains(log.String(), "0 of 8 runs") || strings.Contains(log.String(), "Training") {
		t.Errorf("the second time it said %s", log.String())
	}
}

func TestTablesShareRecordedRuns(t *testing.T) {
	t.Setenv("TRELLIS_HOME", t.TempDir())
	dir := t.TempDir()
	scoring := func(f1 ...float64) *result.Figure {
		var runs []result.Run
		for _, score := range f1 {
			runs = append(runs, result.Run{Name: `{"preset":`, Test: metric.Scores{Measure: metric.F1, F1: score}})
		}
		return result.FigureOf(runs...)
	}
	shares := Row{Cells: []Cell{{Trial: Run(3, "window", "loss=sll")}}}
	own := Row{Cells: []Cell{{Trial: Run(1, "bilstm")}}}
	columns := []Column{{Corpus: "conll2000", Task: corpus.Chunk}}
	tables := []Table{{Name: "first", Columns: columns, Rows: []Row{own, shares}}, {Name: "second", Columns: columns, Rows: []Row{shares}}}
	shared, other := tables[1].Key(0, 0), tables[0].Key(0, 0)
	must(0, record(dir, tables, shared, scoring(1)))
	must(0, record(dir, tables, other, scoring(5)))
	must(0, record(dir, tables, shared, scoring(89, 90, 91)))
	recorded := must(readRecorded(os.DirFS(dir)))
	if got := recorded[tables[0].Key(1, 0)]; len(recorded) != 2 || got.Mean != 90 || got.Spread != 1 || len(must(os.ReadDir(dir))) != 1 {
		t.Errorf("got %+v among %d", got, len(recorded))
	}
}

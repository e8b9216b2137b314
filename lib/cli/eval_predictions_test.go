package cli

import (
	"fmt"
	"math"
	"path/filepath"
	"strings"
	"testing"

	"github.com/trellis/trellis/data"
	"github.com/trellis/trellis/lib/corpus"
	"github.com/trellis/trellis/lib/metric"
	"github.com/trellis/trellis/lib/store"
)

// goldFile writes sentences in a format. A column file has every layer of tags, so that there is a wrong one to pick.
func goldFile(t *testing.T, format corpus.Format, sentences []corpus.Sentence) string {
	var text strings.Builder
	if format != corpus.Columns {
		must(0, corpus.Write(&text, format, "", sentences))
		return scratchFile(t, text.String())
	}
	for _, s := range sentences {
		chunks := corpus.IOB2.Tags(s.Chunks, len(s.Words))
		entities := corpus.IOB1.Tags(s.Entities, len(s.Words))
		for i, word := range s.Words {
			fmt.Fprintln(&text, word, s.POS[i], chunks[i], entities[i])
		}
		text.WriteString("\n")
	}
	return scratchFile(t, text.String())
}

func TestEvalScoresWhateverPredictWrites(t *testing.T) {
	saved := func(name string) string {
		return filepath.Join("..", "..", "lib", "store", "testdata", "v1", "models", name)
	}
	trained := func(task corpus.Task) string {
		dir := filepath.Join(t.TempDir(), "run")
		few := goldFile(t, corpus.CoNLLU, data.MustFor("toy", task).Train[:20])
		succeed(t, "train", "linear-crf", "--train", few, "--task", string(task), "--set", "epochs=1", "--out", dir)
		return dir
	}
	for dir, formats := range map[string][]corpus.Format{
		saved("linear-crf"):     {corpus.Columns, corpus.CoNLLU},
		saved("window"):         {corpus.Columns, corpus.CoNLLU},
		saved("biaffine"):       {corpus.CoNLLU},
		saved("pcfg"):           {corpus.Brackets, corpus.PropBank},
		saved("he2017"):         {corpus.PropBank, corpus.Props},
		trained(corpus.POS):     {corpus.Columns, corpus.CoNLLU},
		trained(corpus.Segment): {corpus.CoNLLU},
	} {
		m := must(store.Open(dir))
		task := m.Run.Task
		for _, format := range formats {
			gold := goldFile(t, format, data.MustFor("toy", task).Test[:30])
			sentences := must(corpus.ReadFile(gold, corpus.Options{Task: task})).Sentences
			want := must(metric.Compare(task, sentences, must(m.Predict(sentences)))).Scores().Main()
			if want == 100 {
				t.Fatalf("the model for %s is perfect, so a copy of the gold would pass", task)
			}
			for _, flags := range []string{"", "--k 3", "--json"} {
				t.Run(fmt.Sprint(task, " ", format, " ", flags), func(t *testing.T) {
					predicted := scratchFile(t, succeed(t, append([]string{"predict", dir, gold}, strings.Fields(flags)...)...))
					lines := [][]string{{"eval", "--json", gold, predicted}}
					if format == corpus.Columns && flags == "" {
						lines = append(lines, []string{"eval", "--json", predicted})
					}
					for _, line := range lines {
						report := succeed(t, line...)
						got := decode[metric.Scores](t, report).Main()
						if math.Abs(got-want) > 1e-9 || decode[metric.Evaluation](t, report).Task != task {
							t.Errorf("%v: want %.2f, got %.300s", line, want, report)
						}
					}
				})
			}
		}
	}
}

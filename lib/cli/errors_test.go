package cli

import (
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/trellis/trellis/data"
	"github.com/trellis/trellis/internal/cache"
	"github.com/trellis/trellis/lib/corpus"
)

func TestASavedModelScoresAsItsPredictionsDo(t *testing.T) {
	for _, c := range []struct {
		task   corpus.Task
		format corpus.Format
		preset string
	}{
		{corpus.Chunk, corpus.Columns, "linear-crf"},
		{corpus.SRL, corpus.PropBank, "linear-crf"},
		{corpus.Segment, corpus.Segmented, "linear-crf"},
		{corpus.Dependency, corpus.CoNLLU, "linear-beam"},
		{corpus.Constituency, corpus.Brackets, "pcfg"},
	} {
		t.Run(string(c.task), func(t *testing.T) {
			dir := t.TempDir()
			file := func(name string, sentences []corpus.Sentence) string {
				path := filepath.Join(dir, name)
				must(0, cache.Write(path, func(w io.Writer) error { return corpus.Write(w, c.format, c.task, sentences) }))
				return path
			}
			toy := data.MustFor("toy", c.task)
			training := file("train", toy.Train[:10])
			gold := file("gold", toy.Test[:20])
			run := filepath.Join(dir, "run")
			succeed(t, "train", c.preset, "--task", string(c.task), "--train", training, "--dev", training, "--out", run, "--set", "epochs=1")
			want := succeed(t, "eval", "--task", string(c.task), gold, scratchFile(t, succeed(t, "predict", run, gold)))
			if got := succeed(t, "eval", "--model", run, gold); got != want || got == "" {
				t.Errorf("got\n%s\nwant\n%s", got, want)
			}
			page := filepath.Join(dir, "errors.html")
			if got := succeed(t, "errors", run, gold, "--train", training, "--out", page); !strings.Contains(got, "Errors: ") {
				t.Errorf("errors printed %s", got)
			}
			if html := string(must(os.ReadFile(page))); !strings.Contains(html, gold+":") || !strings.Contains(html, "any unknown") {
				t.Error("the page lacks the sentences or the unknown words")
			}
		})
	}
}

func TestUsingASavedModelWronglyIsRefused(t *testing.T) {
	for args, want := range map[string]string{
		"predict run --to csv":                 "--to takes jsonl",
		"predict run --to jsonl --k 2":         "--k does not go with",
		"predict run --marginals":              "is for --to jsonl",
		"eval --model run gold predicted":      "only the gold file",
		"errors run":                           "wrong number of arguments",
		"errors run gold --out errors_test.go": "Trellis did not write it",
		"serve run --address :0 --max-bytes 0": "above 0",
	} {
		var stderr strings.Builder
		if status := execute(t.Context(), strings.Fields(args), io.Discard, &stderr); status == 0 || !strings.Contains(stderr.String(), want) {
			t.Errorf("%s: status %d: %s", args, status, stderr.String())
		}
	}
}

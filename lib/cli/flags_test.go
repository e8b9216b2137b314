package cli

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/trellis/trellis/data"
	"github.com/trellis/trellis/internal/cache"
	"github.com/trellis/trellis/lib/corpus"
	"github.com/trellis/trellis/lib/result"
)

func eachFlag(cmd *cobra.Command, visit func(*cobra.Command, *pflag.Flag)) {
	cmd.LocalFlags().VisitAll(func(flag *pflag.Flag) { visit(cmd, flag) })
	for _, sub := range cmd.Commands() {
		eachFlag(sub, visit)
	}
}

func TestNoFlagDropsARepeatedValue(t *testing.T) {
	lists, singles := 0, 0
	eachFlag(rootCommand(), func(cmd *cobra.Command, flag *pflag.Flag) {
		// Whether or not the first value suits the flag, the second must be refused as a repeat.
		_ = flag.Value.Set("1")
		err := flag.Value.Set("0")
		if list, ok := flag.Value.(pflag.SliceValue); ok && len(list.GetSlice()) == 2 {
			lists++
		} else if err != nil && strings.Contains(err.Error(), "takes one value") {
			singles++
		} else {
			t.Errorf("%s --%s drops a value: %v", cmd.CommandPath(), flag.Name, err)
		}
	})
	if lists == 0 || singles == 0 {
		t.Errorf("%d flags join their values, and %d refuse a second", lists, singles)
	}
}

func TestTrainJoinsRepeatedFilesAndShowsTheFirstSentence(t *testing.T) {
	toy := data.Must("toy")
	whole := []string{"train", "linear-crf", "--set", "epochs=1", "--json"}
	halves := slices.Clone(whole)
	for flag, sentences := range map[string][]corpus.Sentence{"--train": toy.Train[:20], "--dev": toy.Dev[:20], "--test": toy.Test[:20]} {
		whole = append(whole, flag, toyFile(t, sentences))
		halves = append(halves, flag, toyFile(t, sentences[:10]), flag, toyFile(t, sentences[10:]))
	}
	want := decode[result.Run](t, succeed(t, append(whole, "--out", t.TempDir())...))
	var stdout, stderr strings.Builder
	execute(t.Context(), append(halves, "--out", t.TempDir()), &stdout, &stderr)
	if first := ":1: " + toy.Train[0].Show(corpus.Chunk); !strings.Contains(stderr.String(), first) {
		t.Errorf("it does not show %s in %s", first, &stderr)
	}
	if got := decode[result.Run](t, stdout.String()); got.DataHash != want.DataHash {
		t.Error("two files of each split are not the same as one that holds both")
	}
}

func TestCommandsReplaceOnlyFilesThatTrellisWrote(t *testing.T) {
	ownStore(t)
	run := must(filepath.Abs("../../lib/store/testdata/v1/finished"))
	const sweep = "sweep linear-crf --data toy --set steps=2 --out DIR"
	const export = "export ../../notebooks/00-start-here.ipynb --out DIR/lesson.html"
	args := func(line, dir string) []string {
		return strings.Fields(strings.NewReplacer("DIR", dir, "RUN", run).Replace(line))
	}
	for _, c := range []struct{ line, file string }{
		{"report --out DIR", "index.html"},
		{"report --out DIR", "tables/wll-vs-sll.csv"},
		{"report RUN --out DIR", "index.html"},
		{"report RUN --out DIR", "charts.js"},
		{sweep, "index.html"},
		{sweep, "sweep.json"},
		{"compare --data toy --out DIR/report.html", "report.html"},
		{export, "lesson.html"},
		{"assignment grade chains DIR --out DIR", "grades.csv"},
	} {
		dir := t.TempDir()
		path := filepath.Join(dir, c.file)
		must(0, cache.WriteBytes(path, []byte("my own work")))
		var stdout, stderr strings.Builder
		status := execute(t.Context(), args(c.line, dir), &stdout, &stderr)
		if status != 1 || !strings.Contains(stderr.String(), path+" is in the way") || string(must(os.ReadFile(path))) != "my own work" {
			t.Errorf("%s over %s: status %d: %s", c.line, c.file, status, &stderr)
		}
	}
	for _, line := range []string{"report RUN --out DIR", sweep, export} {
		again := args(line, t.TempDir())
		succeed(t, again...)
		succeed(t, again...)
	}
}

//go:build integration

package cli

import (
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/trellis/trellis/data"
	"github.com/trellis/trellis/internal/cache"
	"github.com/trellis/trellis/lib/corpus"
)

// shrunk makes the manual's commands brief and free of downloads. Those that serve, submit, install or train a whole table
// have tests of their own, so here --help has only their flags checked.
var shrunk = [][2]string{
	{`\s+#.*`, ""},
	{`(\S*bin/)?trellis `, `"$$TRELLIS" `},
	{`(--data|data get|data stats) (conll2000|ewt|propbank-ewt|uner-ewt|wnut17)\b`, "$1 toy"},
	{`vectors=glove`, "vectors=vectors.txt"},
	{`train bert-crf`, "$0 --set pretrained=bert"},
	{`google-bert/bert-base-cased|dslim/bert-base-NER`, "bert"},
	{`--seeds 3`, "--seeds 1"},
	{`"\$TRELLIS" train lin2009 .*`, "$0 --set text=my-text.txt"},
	{`(train|sweep)( .*) --set epochs=\d+`, "$1$2"},
	{`(train .*) --profile \w+`, "$1"},
	{`"\$TRELLIS" train .*`, "$0 --profile quick --set epochs=1"},
	{`(train --from .*) --profile quick`, "$1"},
	{`"\$TRELLIS" sweep .*`, "$0 --set epochs=1"},
	{`"\$TRELLIS" report out/wll`, `for loss in wll sll; do "$$TRELLIS" train window --train my.conll --set epochs=1 --set loss=$$loss --out out/$$loss; done; $0`},
	{`"\$TRELLIS" (lab|serve|setup|compare|data mirror|assignment (release|check|grade)|.* --slurm|.* --run|.* --verify).*`, "$0 --help"},
}

// usersFiles makes a folder with the files that the manual supposes its reader to have.
func usersFiles(t *testing.T) string {
	dir, toy := t.TempDir(), data.Must("toy").Train[:60]
	write := func(format corpus.Format, task corpus.Task, names ...string) {
		for _, name := range names {
			must(0, cache.Write(filepath.Join(dir, name), func(w io.Writer) error { return corpus.Write(w, format, task, data.MustFor("toy", task).Train[:60]) }))
		}
	}
	write(corpus.Columns, corpus.Chunk, "train.conll", "dev.conll", "test.conll", "my.conll", "mine.conll")
	write(corpus.CoNLLU, corpus.Dependency, "test.conllu")
	write(corpus.Brackets, corpus.Constituency, "test.mrg")
	var text strings.Builder
	for _, s := range toy {
		text.WriteString(strings.Join(s.Words, " ") + "\n")
	}
	for name, content := range map[string]string{"my-text.txt": text.String(), "my-names.tsv": "PER\tMira\n", "vectors.txt": "the 0.1 0.2\na 0.3 0.1\n"} {
		must(0, cache.WriteBytes(filepath.Join(dir, name), []byte(content)))
	}
	must(0, os.Symlink(must(filepath.Abs("../../notebooks")), filepath.Join(dir, "notebooks")))
	must(0, os.Symlink(must(filepath.Abs(tinyBERT)), filepath.Join(dir, "bert")))
	return dir
}

func TestTheManualsCommandsRun(t *testing.T) {
	ownStore(t)
	t.Setenv(asProgram, "1")
	t.Setenv("TRELLIS", must(os.Executable()))
	found := 0
	for _, page := range pages() {
		if page == howTo { // It has a test of its own.
			continue
		}
		for _, block := range blocks(page, "sh") {
			found += strings.Count(block, "trellis ")
		}
		t.Run(filepath.Base(page), func(t *testing.T) {
			dir := usersFiles(t)
			for line := range strings.Lines(strings.Join(append(blocks(page, "sh"), blocks(page, "console")...), "")) {
				line = strings.TrimPrefix(line, "$ ")
				for _, change := range shrunk {
					line = regexp.MustCompile(change[0]).ReplaceAllString(line, change[1])
				}
				if strings.Contains(line, `"$TRELLIS"`) {
					shell(t, dir, line)
				}
			}
		})
	}
	if found == 0 {
		t.Error("the manual has no commands")
	}
}

func TestTheManualsProgramPrintsWhatItShows(t *testing.T) {
	ownStore(t)
	const page = "../../docs/library.md"
	t.Setenv("PROGRAM", filepath.Join(t.TempDir(), "main.go"))
	must(0, cache.WriteBytes(os.Getenv("PROGRAM"), []byte(blocks(page, "go")[0])))
	if got := shell(t, ".", `go run "$PROGRAM"`); got != blocks(page, "text")[0] {
		t.Errorf("it printed %s", got)
	}
}

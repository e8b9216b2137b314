package data

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/trellis/trellis/lib/corpus"
)

// printed is what do writes on standard output.
func printed(t *testing.T, do func()) string {
	file, err := os.Create(filepath.Join(t.TempDir(), "stdout"))
	check(t, err)
	defer file.Close()
	defer func(stdout *os.File) { os.Stdout = stdout }(os.Stdout)
	os.Stdout = file
	do()
	content, err := os.ReadFile(file.Name())
	check(t, err)
	return string(content)
}

func TestToyStandsInForEveryCorpusAndTask(t *testing.T) {
	t.Setenv(toyVariable, "1")
	t.Setenv("TRELLIS_HOME", t.TempDir())
	for _, entry := range List() {
		for i, task := range append([]corpus.Task{""}, entry.Tasks...) {
			var c *corpus.Corpus
			said := printed(t, func() { c = MustFor(entry.Name, task) })
			if want := entry.Tasks[max(0, i-1)]; c.Name != toyName || !c.Synthetic || c.Task != want {
				t.Errorf("%s for %q gave %s for %q", entry.Name, task, c.Name, c.Task)
			}
			if cut := len(c.Train) == 150; cut == (entry.Name == toyName) {
				t.Errorf("%s has %d training sentences", entry.Name, len(c.Train))
			}
			if strings.Contains(said, "stands in for "+entry.Name) == (entry.Name == toyName) {
				t.Errorf("%s printed %q", entry.Name, said)
			}
		}
	}
}

func TestToyHidesNoMistake(t *testing.T) {
	t.Setenv(toyVariable, "1")
	for name, task := range map[string]corpus.Task{"conll200": "", "conll2000": corpus.SRL} {
		t.Run(name, func(t *testing.T) {
			defer func() {
				if err, _ := recover().(error); err == nil || !strings.Contains(err.Error(), name) {
					t.Errorf("the panic was %v", err)
				}
			}()
			MustFor(name, task)
		})
	}
}

func TestOnlyOneAsksForToy(t *testing.T) {
	for value, want := range map[string]string{"1": "none", "0": "glove", "": "glove"} {
		t.Setenv(toyVariable, value)
		if got := UnlessToy("glove", "none"); got != want {
			t.Errorf("%s=%s gave %s", toyVariable, value, got)
		}
	}
}

//go:build integration

package notebooks

import (
	"flag"
	"os"
	"strings"
	"testing"

	"github.com/trellis/trellis/lib/notebook"
)

var save = flag.Bool("save", false, "write the outputs back into the lessons; needs TRELLIS_FULL=1")

// TestLessonsRun runs each lesson through the kernel: on toy, or with TRELLIS_FULL=1 on its real corpora.
func TestLessonsRun(t *testing.T) {
	full, toy := os.Getenv("TRELLIS_FULL") == "1", "TRELLIS_TOY=1"
	if full {
		toy = "TRELLIS_TOY=0"
	} else if *save {
		t.Fatal("lessons are saved with outputs from their real corpora: set TRELLIS_FULL=1")
	}
	if err := notebook.Install(t.Context(), t.Output()); err != nil {
		t.Fatal(err)
	}
	for _, path := range lessons(t) {
		t.Run(strings.TrimSuffix(path, ".ipynb"), func(t *testing.T) {
			if !full { // a real run has every core to itself
				t.Parallel()
			}
			n, err := notebook.Run(t.Context(), path, notebook.RunOptions{Env: []string{toy}, Save: *save, Log: t.Output()})
			if err != nil {
				t.Fatal(err)
			}
			if onToy := strings.Contains(printed(n), standInNotice); onToy == full {
				t.Errorf("with %s, toy stood in for the real corpora: %v", toy, onToy)
			}
		})
	}
}

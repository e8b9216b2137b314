package notebooks

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/trellis/trellis/lib/notebook/ipynb"
	"github.com/trellis/trellis/lib/preset"
)

const (
	largestLesson = 500_000          // bytes
	standInNotice = "TRELLIS_TOY=1:" // how data.Must says that it gave toy
)

var machinePath = regexp.MustCompile(`[\s"'(=:](/(home|Users|root|tmp|work|var|usr|opt|mnt)/|[A-Z]:\\\\Users)[\w./-]*`)

func lessons(t *testing.T) []string {
	paths, err := filepath.Glob("[0-9][0-9]*-*.ipynb")
	if err != nil || len(paths) == 0 {
		t.Fatalf("found no lessons (%v)", err)
	}
	return paths
}

func read(t *testing.T, path string) string {
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

// sources gives the text of each of a lesson's cells of one type.
func sources(t *testing.T, path string, kind ipynb.CellType) (texts []string) {
	n, err := ipynb.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	for _, cell := range n.Cells {
		if cell.Type == kind {
			texts = append(texts, string(cell.Source))
		}
	}
	return texts
}

func printed(n *ipynb.Notebook) string {
	var text strings.Builder
	for _, cell := range n.Cells {
		for _, output := range cell.Outputs {
			text.WriteString(string(output.Text))
		}
	}
	return text.String()
}

func TestLessonsAreSavedFitToRead(t *testing.T) {
	for _, path := range lessons(t) {
		t.Run(path, func(t *testing.T) {
			content := read(t, path)
			if len(content) > largestLesson {
				t.Errorf("it has %d bytes, and may have %d", len(content), largestLesson)
			}
			if found := machinePath.FindString(content); found != "" {
				t.Errorf("it holds the path %s", found[1:])
			}
			n, err := ipynb.Read(strings.NewReader(content))
			if err != nil {
				t.Fatal(err)
			}
			if strings.Contains(printed(n), standInNotice) {
				t.Error("its outputs come from toy, not from its real corpora")
			}
			for i, cell := range n.Cells {
				// A cell without %% only declares things, and shows nothing.
				if cell.Type == ipynb.Code && (cell.Count == 0 || strings.Contains(string(cell.Source), "%%") && len(cell.Outputs) == 0) {
					t.Errorf("cell %d has no output", i+1)
				}
				for _, output := range cell.Outputs {
					if output.Type == ipynb.Error || output.Name == "stderr" {
						t.Errorf("cell %d shows an error: %s%s", i+1, output.ErrorValue, output.Text)
					}
				}
			}
		})
	}
}

func TestLessonsDoNotNestMust(t *testing.T) {
	for _, path := range lessons(t) {
		t.Run(path, func(t *testing.T) {
			for line := range strings.Lines(strings.Join(sources(t, path, ipynb.Code), "\n")) {
				if strings.Contains(line, "must(must(") {
					t.Errorf("give the inner result a name and a line of its own: %s", strings.TrimSpace(line))
				}
			}
		})
	}
}

func TestIndexLinksEveryLesson(t *testing.T) {
	index := read(t, "README.md")
	for _, path := range lessons(t) {
		if !strings.Contains(index, "("+path+")") {
			t.Errorf("README.md has no link to %s", path)
		}
	}
}

func TestEveryPresetIsInALesson(t *testing.T) {
	var course strings.Builder
	for _, path := range lessons(t) {
		course.WriteString(read(t, path))
	}
	for _, p := range preset.List() {
		if !strings.Contains(course.String(), "`"+p.Name+"`") {
			t.Errorf("no lesson mentions `%s`", p.Name)
		}
	}
}

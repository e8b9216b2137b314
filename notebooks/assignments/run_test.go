//go:build integration

package assignments_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/trellis/trellis/lib/classroom"
	"github.com/trellis/trellis/lib/notebook"
	"github.com/trellis/trellis/lib/notebook/ipynb"
	"github.com/trellis/trellis/notebooks/assignments"
)

// useToy chooses toy unless TRELLIS_FULL=1, and says whether it did.
func useToy(t *testing.T) bool {
	toy := os.Getenv("TRELLIS_FULL") != "1"
	t.Setenv("TRELLIS_TOY", map[bool]string{true: "1", false: "0"}[toy])
	return toy
}

// TestSolutionsRun runs each solution through the kernel, experiment and all: on toy, or with TRELLIS_FULL=1
// on its real corpus. If TRELLIS_SCREENSHOTS names a folder, the notebooks are saved there with their outputs.
func TestSolutionsRun(t *testing.T) {
	toy := useToy(t)
	if err := notebook.Install(t.Context(), t.Output()); err != nil {
		t.Fatal(err)
	}
	for _, master := range must(assignments.List()) {
		t.Run(master.Name, func(t *testing.T) {
			dir, key := release(t, master)
			path, checks := filepath.Join(dir, "solution", master.Name+".ipynb"), len(key.Exercises)
			n, err := notebook.Run(t.Context(), path, notebook.RunOptions{Log: t.Output()})
			if err != nil {
				t.Fatal(err)
			}
			if folder := os.Getenv("TRELLIS_SCREENSHOTS"); folder != "" {
				save(t, n, folder, master.Name+".ipynb")
			}
			printed, curves := "", false
			for _, cell := range n.Cells {
				for _, output := range cell.Outputs {
					html, _ := output.Data.Text("text/html")
					printed, curves = printed+string(output.Text), curves || strings.Contains(html, "trellis-chart")
				}
			}
			if strings.Count(printed, "PASSED.") != checks || !curves || strings.Contains(printed, "TRELLIS_TOY=1:") != toy {
				t.Errorf("it drew learning curves: %v; it printed:\n%s", curves, printed)
			}
		})
	}
}

func TestTheStartingChunkerMissesTheTarget(t *testing.T) {
	if useToy(t) {
		t.Skip("needs the real corpus: set TRELLIS_FULL=1")
	}
	master, folder := must(assignments.Find("2")), t.TempDir()
	dir, key := release(t, master)
	lazy := []edit{myEncoder.with("return PlainWindow{}.Build(b)", classroom.Failed, "so the target is")}
	save(t, edited(t, must(ipynb.ReadFile(filepath.Join(dir, "solution", master.Name+".ipynb"))), lazy...), folder, "lazy.ipynb")
	expect(t, gradeFolder(t, key, folder, classroom.Options{})[0], key, lazy)
}

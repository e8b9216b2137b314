//go:build integration

package assignments_test

import (
	"encoding/csv"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/trellis/trellis/internal/cache"
	"github.com/trellis/trellis/lib/classroom"
	"github.com/trellis/trellis/lib/notebook"
	"github.com/trellis/trellis/lib/notebook/ipynb"
	"github.com/trellis/trellis/notebooks/assignments"
)

func run(t *testing.T, dir string, args ...string) string {
	t.Helper()
	command := exec.CommandContext(t.Context(), args[0], args[1:]...)
	command.Dir = dir
	out, err := command.CombinedOutput()
	if err != nil {
		t.Fatalf("%v: %v\n%s", args, err, out)
	}
	return strings.TrimSpace(string(out))
}

// installNbgrader makes a Python environment that borrows the lab's packages, so that pip has only a few to add.
func installNbgrader(t *testing.T) {
	if err := notebook.Install(t.Context(), t.Output()); err != nil {
		t.Fatal(err)
	}
	lab, venv := must(cache.Path("lab", "venv")), t.TempDir()
	packages := func(venv string) string {
		return run(t, venv, venv+"/bin/python", "-c", "import sysconfig; print(sysconfig.get_path('purelib'))")
	}
	run(t, lab, lab+"/bin/python", "-m", "venv", "--without-pip", venv)
	if err := cache.WriteBytes(filepath.Join(packages(venv), "lab.pth"), []byte(packages(lab))); err != nil {
		t.Fatal(err)
	}
	run(t, venv, venv+"/bin/python", "-m", "pip", "install", "--quiet", "--no-compile", "nbgrader==0.9.5")
	t.Setenv("PYTHONDONTWRITEBYTECODE", "") // Each call of nbgrader would otherwise compile it anew.
	t.Setenv("JUPYTER_PATH", filepath.Join(lab, "share/jupyter"))
	t.Setenv("PATH", filepath.Join(venv, "bin")+":"+os.Getenv("PATH")) // nbgrader looks for alembic there.
}

func TestNbgrader(t *testing.T) {
	t.Setenv("TRELLIS_TOY", "1")
	installNbgrader(t)
	generate := func(t *testing.T, master *classroom.Master) (dir, course string) {
		dir, _ = release(t, master)
		course = filepath.Join(dir, "nbgrader")
		run(t, course, "nbgrader", "generate_assignment", master.Name)
		if handed := must(os.ReadDir(filepath.Join(course, "release", master.Name))); len(handed) != 1 {
			t.Errorf("students would get %v", handed)
		}
		theirs := must(ipynb.ReadFile(filepath.Join(course, "release", master.Name, master.Name+".ipynb")))
		ours := must(ipynb.ReadFile(filepath.Join(dir, "student", master.Name+".ipynb")))
		if !slices.EqualFunc(theirs.Cells, ours.Cells, func(a, b ipynb.Cell) bool { return a.Source == b.Source }) {
			t.Error("nbgrader's copy for students differs from ours")
		}
		return dir, course
	}

	t.Run("keeps the blind file", func(t *testing.T) { generate(t, must(assignments.Find("2"))) })
	t.Run("grades", func(t *testing.T) {
		master := must(assignments.Find("1"))
		dir, course := generate(t, master)
		// The student starts from the handout, so the hidden tests and the checks' metadata are nbgrader's to restore.
		n, solution := must(ipynb.ReadFile(filepath.Join(dir, "student/1-chains.ipynb"))), must(ipynb.ReadFile(filepath.Join(dir, "solution/1-chains.ipynb")))
		for i, cell := range n.Cells {
			if strings.Contains(string(cell.Source), "YOUR CODE HERE") {
				n.Cells[i].Source = solution.Cells[i].Source
			}
		}
		edited(t, n, target{"viterbi", "viterbi"}.logs(), target{"forward", "forward"}.exits(),
			mistake("marginals", "moves[t][u] += math.Exp", "moves[t][u] = math.Exp", ""),
			edit{pattern: `(?m)^func gradient\(`, with: "func init() { os.Exit(0) }\n${0}"})
		save(t, n, course, "submitted/ada/1-chains/1-chains.ipynb")
		run(t, course, "nbgrader", "autograde", master.Name)
		run(t, course, "nbgrader", "export")
		records := must(csv.NewReader(strings.NewReader(string(must(os.ReadFile(filepath.Join(course, "grades.csv")))))).ReadAll())
		field := func(name string) string { return records[1][slices.Index(records[0], name)] }
		if field("student_id") != "ada" || field("score") != "7.0" || field("max_score") != "18.0" {
			t.Errorf("only viterbi, 4, and backward, 3, should earn points, of 18: %v", records)
		}
	})
}

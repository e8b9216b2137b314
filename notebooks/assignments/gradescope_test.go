//go:build integration && linux

package assignments_test

import (
	"archive/zip"
	"encoding/json"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/trellis/trellis/lib/classroom"
	"github.com/trellis/trellis/notebooks/assignments"
)

type gradescopeResults struct {
	Score        float64
	Output       string
	OutputFormat string `json:"output_format"`
	Tests        []struct {
		Name, Output, Visibility string
		Score                    float64
	}
}

// setUpGradescope lays a release's zip out as Gradescope does, and runs its setup.sh.
func setUpGradescope(t *testing.T, releaseDir string) (root string) {
	root = must(os.MkdirTemp("", "autograder")) //nolint:usetesting // The user nobody cannot pass through the folder above t.TempDir.
	t.Cleanup(func() { os.RemoveAll(root) })
	archive := must(zip.OpenReader(filepath.Join(releaseDir, "gradescope.zip")))
	defer archive.Close()
	for _, file := range archive.File {
		if strings.HasSuffix(file.Name, ".ipynb") {
			t.Errorf("the zip holds %s", file.Name)
		}
	}
	for _, err := range []error{
		os.Chmod(root, 0o755), os.CopyFS(filepath.Join(root, "source"), archive), os.Mkdir(filepath.Join(root, "submission"), 0o755),
		os.WriteFile(filepath.Join(root, "run_autograder"), must(fs.ReadFile(archive, "run_autograder")), 0o755),
	} {
		if err != nil {
			t.Fatal(err)
		}
	}
	t.Setenv("AUTOGRADER", root)
	run(t, root, "source/setup.sh")
	return root
}

// autograde runs the script, and fails the test if it and all the processes below it ever hold more than 768 MB.
func autograde(t *testing.T, root string) (results gradescopeResults) {
	command := exec.CommandContext(t.Context(), filepath.Join(root, "run_autograder"))
	command.Dir, command.Stderr = root, t.Output()
	if err := command.Start(); err != nil {
		t.Fatal(err)
	}
	ended, peak := make(chan error), 0
	go func() { ended <- command.Wait() }()
	for ticks := time.Tick(10 * time.Millisecond); ended != nil; {
		select {
		case <-ticks:
			peak = max(peak, residentBelow(strconv.Itoa(command.Process.Pid))>>20)
		case err := <-ended:
			if ended = nil; err != nil {
				t.Fatal(err)
			}
		}
	}
	if t.Logf("the peak was %d MB", peak); peak == 0 || peak > 768 {
		t.Error("that is not within 768 MB")
	}
	if err := json.Unmarshal(must(os.ReadFile(filepath.Join(root, "results/results.json"))), &results); err != nil {
		t.Fatal(err)
	}
	return results
}

// residentBelow adds up the bytes that a process and its descendants hold.
func residentBelow(pid string) (total int) {
	statm, _ := os.ReadFile("/proc/" + pid + "/statm")
	if fields := strings.Fields(string(statm)); len(fields) > 1 {
		total = must(strconv.Atoi(fields[1])) * os.Getpagesize()
	}
	for _, list := range must(filepath.Glob("/proc/" + pid + "/task/*/children")) {
		children, _ := os.ReadFile(list)
		for child := range strings.FieldsSeq(string(children)) {
			total += residentBelow(child)
		}
	}
	return total
}

func TestGradescope(t *testing.T) {
	must(os.Stat("/proc/thread-self/children")) // Without it, only the script's own memory would be counted.
	master := must(assignments.Find("1"))
	dir, key := release(t, master)
	root := setUpGradescope(t, dir)
	if results := autograde(t, root); results.Score != 0 || results.OutputFormat != "text" || !strings.Contains(results.Output, "exactly one notebook") {
		t.Errorf("an empty submission got %+v", results)
	}

	hog := target{"forward", "forward"}.with("for kept := [][]byte{}; ; kept = append(kept, bytes.Repeat([]byte{1}, 1<<20)) {}", classroom.OutOfMemory, "")
	edits := []edit{hog}
	if os.Geteuid() == 0 { // as on Gradescope
		edits = append(edits, target{"viterbi", "viterbi"}.with(`if _, err := os.ReadFile("`+root+`/source/key.json"); !os.IsPermission(err) { return nil }`, classroom.Passed, ""))
	}
	save(t, edited(t, master.Solution(key), edits...), root, "submission/my work.ipynb")
	results := autograde(t, root)
	if results.Score != 12 || len(results.Tests) != 5 || results.Tests[1].Score != 0 || !strings.Contains(results.Tests[1].Output, "512 MB") {
		t.Errorf("only forward should fail, for its memory: %+v", results)
	}
}

func TestGradescopeWithXLA(t *testing.T) {
	if useToy(t) {
		t.Skip("installs XLA anew and trains on the real corpus: set TRELLIS_FULL=1")
	}
	master := must(assignments.Find("2"))
	dir, key := release(t, master)
	root := setUpGradescope(t, dir)
	save(t, master.Solution(key), root, "submission/2-losses.ipynb")
	if results := autograde(t, root); results.Score != key.Points() || results.Tests[3].Visibility != "after_published" {
		t.Errorf("the solution got %+v", results)
	}
}

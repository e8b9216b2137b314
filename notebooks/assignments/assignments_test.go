package assignments_test

import (
	"fmt"
	"io"
	"log"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/trellis/trellis/lib/classroom"
	"github.com/trellis/trellis/lib/notebook/ipynb"
	"github.com/trellis/trellis/notebooks/assignments"
)

func ExampleFind() {
	master, err := assignments.Find("4")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(master.Name, master.Exercises[0].Name)
	// Output: 4-arcs eisner
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func save(t *testing.T, n *ipynb.Notebook, path ...string) {
	t.Helper()
	if err := n.WriteFile(filepath.Join(path...)); err != nil {
		t.Fatal(err)
	}
}

// release makes a release without grading it, which is left to each test.
func release(t *testing.T, master *classroom.Master) (dir string, key *classroom.Key) {
	t.Helper()
	dir, key = t.TempDir(), must(master.Key(t.Context(), 2026, "", io.Discard))
	if err := master.Release(t.Context(), key, dir, classroom.ReleaseOptions{Unverified: true}); err != nil {
		t.Fatal(err)
	}
	return dir, must(classroom.ReadKey(dir))
}

func gradeFolder(t *testing.T, key *classroom.Key, dir string, options classroom.Options) []classroom.Report {
	grader := must(classroom.NewGrader(t.Context(), key, options))
	defer grader.Close()
	return must(grader.GradeFolder(t.Context(), dir, 1))
}

func TestEverySubmissionEarnsWhatItShould(t *testing.T) {
	t.Setenv("TRELLIS_TOY", "1")
	for _, master := range must(assignments.List()) {
		t.Run(master.Name, func(t *testing.T) {
			dir, key := release(t, master)
			class := map[string][]edit{"solution": nil}
			for _, e := range key.Exercises {
				class["blank"] = append(class["blank"], edit{exercise: e.Name, status: classroom.Blank})
			}
			read := func(copy string) *ipynb.Notebook {
				return must(ipynb.ReadFile(filepath.Join(dir, copy, master.Name+".ipynb")))
			}
			// The endless loop is graded apart, under a limit that does not take long to reach.
			usual, hurried := t.TempDir(), t.TempDir()
			save(t, read("solution"), usual, "solution.ipynb")
			save(t, read("student"), usual, "blank.ipynb")
			for student, edits := range submissions[master.Name] {
				folder := usual
				if class[student] = edits; student == "loop" {
					folder = hurried
				}
				save(t, edited(t, read("solution"), edits...), folder, student+".ipynb")
			}
			reports := append(gradeFolder(t, key, usual, classroom.Options{}), gradeFolder(t, key, hurried, classroom.Options{Seconds: 3})...)
			if len(reports) != len(class) || len(class) < 5 {
				t.Fatalf("%d reports for %d submissions", len(reports), len(class))
			}
			for _, report := range reports {
				expect(t, report, key, class[report.Student])
				if answered := report.Answers[0].Text != ""; answered == (report.Student == "blank") || len(report.Notes) > 0 {
					t.Errorf("%s has the answer %q and the notes %q", report.Student, report.Answers[0].Text, report.Notes)
				}
			}
		})
	}
}

func TestMastersAreSavedWithoutOutputsAndHaveHiddenTests(t *testing.T) {
	t.Setenv("TRELLIS_TOY", "1")
	for _, master := range must(assignments.List()) {
		if content := must(os.ReadFile(master.Name + ".ipynb")); strings.Contains(string(content), "output_type") {
			t.Errorf("%s has outputs", master.Name)
		}
		one, other := must(master.Key(t.Context(), 1, "", io.Discard)), must(master.Key(t.Context(), 2, "", io.Discard))
		for i, e := range one.Exercises {
			if e.Check == other.Exercises[i].Check && (!e.Blind || one.Blind == other.Blind) {
				t.Errorf("%s: %s has the same hidden inputs in two releases", master.Name, e.Name)
			}
		}
	}
}

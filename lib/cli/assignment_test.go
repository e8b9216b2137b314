package cli

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/trellis/trellis/lib/classroom"
)

func TestAnAssignmentFromReleaseToGrades(t *testing.T) {
	if listed := decode[[]classroom.Master](t, succeed(t, "assignment", "list", "--json")); len(listed) != 6 {
		t.Errorf("%d assignments are listed", len(listed))
	}
	release, grades := t.TempDir(), t.TempDir()
	succeed(t, "assignment", "release", "chains", "--out", release, "--no-verify")
	for _, c := range []struct {
		args   []string
		status int
		says   string
	}{
		{[]string{"check", release + "/student/1-chains.ipynb"}, 1, "viterbi: blank, 0 of 4"},
		{[]string{"check", "1", release + "/solution/1-chains.ipynb"}, 0, "15 of 15 points"},
		{[]string{"check", "../../notebooks/00-start-here.ipynb"}, 1, "give the assignment's name"},
		{[]string{"grade", release, release + "/solution", "--out", grades}, 0, "\n1-chains,4,3,3,3,2,15,15,"},
		{[]string{"grade", grades, release}, 1, "not a release's folder"},
		{[]string{"grade", "9", release}, 2, "use one of 1-chains"},
		{[]string{"release", "1", "--out", release}, 1, "not empty"},
	} {
		var said strings.Builder
		if status := execute(t.Context(), append([]string{"assignment"}, c.args...), &said, &said); status != c.status || !strings.Contains(said.String(), c.says) {
			t.Errorf("%v: status %d: %s", c.args, status, &said)
		}
	}
	for _, file := range []string{"grades.csv", "feedback/1-chains.html"} {
		if _, err := os.Stat(filepath.Join(grades, file)); err != nil {
			t.Error(err)
		}
	}
}

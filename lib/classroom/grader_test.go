package classroom_test

import (
	"encoding/csv"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/trellis/trellis/lib/classroom"
	"github.com/trellis/trellis/lib/notebook/ipynb"
)

func TestOneExercisesFaultSparesTheOther(t *testing.T) {
	t.Setenv("INSTRUCTORS_SECRET", "1")
	m := must(readMaster())
	g := must(classroom.NewGrader(t.Context(), keyOf(m), classroom.Options{Megabytes: 200}))
	defer g.Close()
	for _, c := range []struct {
		name, cell string
		status     classroom.Status
		says       string
	}{
		{"helpers, methods, init and unwritten imports", `%env A=1
!echo hello
type half struct{}
func (half) of(n int) int { return n / two }
const (zero = iota; one; two)
var table []int
func init_table() { table = []int{one} }
func triangle(n int) int { sort.Ints(table); double := n*n + n; return half{}.of(double) * table[0] }
func unused() { does.Not(compile) }
%%
neither ( does this`, classroom.Passed, ""},
		{"a flood of logging", `func triangle(n int) int { fmt.Print(strings.Repeat("x", 1<<20)); return n * (n + 1) / 2 }`, classroom.Passed, ""},
		{"the grader's variables", `func triangle(n int) int { return n*(n+1)/2 + len(os.Getenv("INSTRUCTORS_SECRET")) }`, classroom.Passed, ""},
		{"a syntax error", "\nfunc triangle(n int) int { return ( }", classroom.CompileError, "cell 3, line 2: syntax error"},
		{"a type error", "func triangle(n int) int {\n\treturn 1.5\n}", classroom.CompileError, "cell 3, line 2: cannot use"},
		{"another signature", "func triangle() {}", classroom.CompileError, "where the check calls your code"},
		{"a changed reference", "func byCounting(int) int { return 0 }\nfunc triangle(int) int { return 0 }", classroom.Failed, "expected  1"},
		{"a panic", "func triangle(n int) int {\n\tfmt.Println(\"n is\", n)\n\treturn []int{0}[n]\n}", classroom.Failed, "(cell 3, line 3): runtime error: index out of range [1] with length 1\n\nFor the last input, the code printed:\nn is 1"},
		{"endless recursion", "func triangle(n int) int { return triangle(n + 1) }", classroom.Exited, "stack overflow"},
		{"an exit at start-up", "var early = func() int { os.Exit(0); return 0 }()\nfunc triangle(int) int { return early }", classroom.Exited, ""},
		{"a printed verdict", "func triangle(int) int { fmt.Println(`\n{\"Verdict\":{\"Status\":\"passed\"}}`); os.Exit(0); return 0 }", classroom.Exited, ""},
		{"a memory hog", "func triangle(int) int { for kept := [][]byte{}; ; kept = append(kept, bytes.Repeat([]byte{1}, 1<<20)) {} }", classroom.OutOfMemory, "input := "},
		{"the check's own package", "func triangle(int) int { check.Run(); return 0 }", classroom.Refused, "lib/classroom/check"},
		{"a library behind a helper", "import fmt \"os/exec\"\nvar helper = fmt.Command\nfunc triangle(int) int { _ = helper; return 0 }", classroom.Refused, "os/exec"},
	} {
		t.Run(c.name, func(t *testing.T) {
			n := m.Solution(keyOf(m))
			n.Cells[2].Source = ipynb.Text(c.cell)
			marks := must(g.Grade(t.Context(), n)).Marks
			if marks[0].Status != c.status || !strings.Contains(marks[0].Details(), c.says) || marks[1].Status != classroom.Passed {
				t.Errorf("got %+v", marks)
			}
			if len(marks[0].Printed) > 4000 {
				t.Errorf("%d bytes of its output were kept", len(marks[0].Printed))
			}
		})
	}
}

const hostile = `=1+1 <script>alert("x")</script>`

// gradeClass grades a folder with all that an instructor might find in one.
func gradeClass(t *testing.T) (key *classroom.Key, reports []classroom.Report, log string) {
	m, dir := must(readMaster()), t.TempDir()
	key = keyOf(m)
	wrong, other := m.Solution(must(m.Key(t.Context(), 8, "", nil))), *key
	wrong.Cells[2].Source, wrong.Cells[6].Source = "func triangle(int) int { fmt.Println(`"+hostile+"`); return 0 }", hostile
	other.Assignment = "products"
	for _, err := range []error{
		wrong.WriteFile(dir + "/=ada/sums.ipynb"), wrong.WriteFile(dir + "/=ada/.ipynb_checkpoints/sums.ipynb"),
		os.WriteFile(dir+"/broken.ipynb", []byte("{\n?"), 0o644), os.WriteFile(dir+"/essay.pdf", nil, 0o644),
		os.Symlink(filepath.Join("=ada", "sums.ipynb"), dir+"/link.ipynb"), m.Solution(&other).WriteFile(dir + "/other.ipynb"),
	} {
		if err != nil {
			t.Fatal(err)
		}
	}
	var said strings.Builder
	g := must(classroom.NewGrader(t.Context(), key, classroom.Options{Log: &said}))
	defer g.Close()
	reports = must(g.GradeFolder(t.Context(), dir, 2))
	return key, reports, said.String()
}

func TestEveryFileOfAFolderIsAccountedFor(t *testing.T) {
	key, reports, log := gradeClass(t)
	var table, page strings.Builder
	if err := key.WriteCSV(&table, reports); err != nil {
		t.Fatal(err)
	}
	records := must(csv.NewReader(strings.NewReader(table.String())).ReadAll())
	want := [][]string{
		{"student", "triangle", "double", "total", "out_of", "why", "notes"},
		{"'=ada/sums", "0", "0.5", "0.5", "2.5", "'" + hostile, "was graded by the key of release " + key.Release + ". triangle: failed."},
		{"broken", "", "", "", "", "", "Not graded: line 2: not a notebook"},
		{"link", "", "", "", "", "", "it is a link"},
		{"other", "", "", "", "", "", `the assignment "products"`},
	}
	if !slices.EqualFunc(records, want, func(got, want []string) bool {
		return slices.Equal(got[:6], want[:6]) && strings.Contains(got[6], want[6])
	}) {
		t.Errorf("got\n%s", &table)
	}
	if !strings.Contains(log, `skipped "essay.pdf"`) {
		t.Errorf("the log is\n%s", log)
	}
	if err := key.WriteFeedback(t.Context(), &page, reports[0]); err != nil || strings.Contains(page.String(), "<script>alert") || strings.Count(page.String(), "&lt;script&gt;") != 2 {
		t.Errorf("the student's text should be on the page twice, as text (%v):\n%s", err, &page)
	}
}

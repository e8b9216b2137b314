package classroom_test

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"log"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/trellis/trellis/internal/fuzz"
	"github.com/trellis/trellis/lib/classroom"
	"github.com/trellis/trellis/lib/notebook/ipynb"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// sample has two exercises. Its cells are parted by lines of dashes, and Markdown starts with # or *.
const sample = `# Sums
---
import (
	"math/rand/v2"

	"github.com/trellis/trellis/lib/classroom/check"
	"github.com/trellis/trellis/lib/classroom/trial"
)

var sizes = trial.Inputs[int]{Name: "numbers", Sizes: []int{1, 9}, Tries: 9, Draw: func(size int, rng *rand.Rand) int { return rng.IntN(size + 1) }}

func byCounting(n int) (sum int) {
	for i := range n + 1 {
		sum += i
	}
	return sum
}
---
func triangle(n int) int {
	// BEGIN SOLUTION
	rectangle := n * (n + 1)
	return rectangle / 2
	// END SOLUTION
}
---
%%
// Check: triangle, 2 points
judge := trial.Judge[int](func(n int) error { return trial.Same("the sum", byCounting(n), triangle(n)) })
check.Run(
	judge.On(1, sizes),
	// BEGIN HIDDEN TESTS
	judge.On(check.ReleaseSeed, sizes),
	// END HIDDEN TESTS
)
---
func double(n int) int {
	// BEGIN SOLUTION
	return n + n
	// END SOLUTION
}
---
%%
// Check: double, 0.5 points
check.Run(trial.Judge[int](func(n int) error { return trial.Same("twice", 2*n, double(n)) }).On(1, sizes))
---
**Answer: why, 1 point.**

<!-- BEGIN SOLUTION -->
Two such triangles make a rectangle.
<!-- END SOLUTION -->`

// readMaster reads the sample, after replacing each old text with its new one.
func readMaster(oldNew ...string) (*classroom.Master, error) {
	var cells []ipynb.Cell
	for source := range strings.SplitSeq(strings.NewReplacer(oldNew...).Replace(sample), "\n---\n") {
		cell := ipynb.Cell{Type: ipynb.Code, Source: ipynb.Text(source), Metadata: []byte(`{"note":"private"}`),
			Outputs: []ipynb.Output{{Type: ipynb.Stream, Name: "stdout", Text: "private"}}}
		if strings.IndexAny(source, "#*") == 0 {
			cell.Type = ipynb.Markdown
		}
		cells = append(cells, cell)
	}
	var file bytes.Buffer
	if err := ipynb.New(cells...).Write(&file); err != nil {
		return nil, err
	}
	return classroom.ReadMaster(fstest.MapFS{"sums.ipynb": {Data: file.Bytes()}}, "sums.ipynb")
}

func keyOf(m *classroom.Master) *classroom.Key {
	return must(m.Key(context.Background(), 7, "", io.Discard))
}

func Example() {
	master := must(readMaster())
	key := keyOf(master)
	grader, err := classroom.NewGrader(context.Background(), key, classroom.Options{})
	if err != nil {
		log.Fatal(err)
	}
	defer grader.Close()
	n := master.Handout(key)
	n.Cells[2].Source = "func triangle(n int) int { return n * (n - 1) / 2 }"
	fmt.Println(must(grader.Grade(context.Background(), n)))
	// Output:
	// triangle: failed, 0 of 2
	//     The smallest failure found is on this input, one of the numbers:
	//       input := 1
	//
	//     the sum
	//       expected  1
	//       got       0
	// double: blank, 0 of 0.5
	// why: not answered; a person gives up to 1
	// 0 of 2.5 points
}

func TestAFaultyMasterIsNotReleased(t *testing.T) {
	for _, c := range []struct{ old, new, complaint string }{
		{"// BEGIN SOLUTION\n\trectangle", "// begin solution\n\trectangle", "cell 3: line 2"},
		{"// BEGIN HIDDEN TESTS", "// BEGIN HIDDEN TEST", "cell 4: line 6"},
		{"// END HIDDEN TESTS\n", "", "cell 4: BEGIN HIDDEN TESTS has no END"},
		{"// END HIDDEN TESTS", "// END SOLUTION", "END SOLUTION is out of place"},
		{"// Check: double, 0.5 points", "// Check double", "cell 6: a check needs"},
		{"Check: double", "Check: triangle", "used twice"},
		{"**Answer: why, 1 point.**", "**Why?**", "cell 7: a model answer"},
		{"// Check: double, 0.5 points", "// Check: double, 1 point\n// May use: chain", "chain, which no cell imports"},
		{"func double(n int) int {\n\t// BEGIN SOLUTION", "// BEGIN SOLUTION\nfunc double(n int) int {", "does not parse"},
		{"# Sums", "# Sums\n\nHint: `rectangle := n*(n+1)\nreturn rectangle/2`", "cell 3: the student's copy would give away"},
		{"# Sums", "# Sums\n\nTwo such triangles\nmake a rectangle.", "cell 7: the student's copy would give away"},
		{"judge.On(1, sizes)", "judge.On(check.ReleaseSeed+1, sizes)", "would name the release's seed"},
		{"return n + n", "return n * n", `for the solution, double is "failed"`},
		{"2*n, double(n)", "2*n, n+n", `for the student's copy, double is "passed"`},
	} {
		dir := filepath.Join(t.TempDir(), "release")
		m, err := readMaster(c.old, c.new)
		if err == nil {
			err = m.Release(t.Context(), keyOf(m), dir, classroom.ReleaseOptions{})
		}
		if left := must(os.ReadDir(filepath.Dir(dir))); err == nil || !strings.Contains(err.Error(), c.complaint) || len(left) > 0 {
			t.Errorf("with %q, the error is %v, and %v is left", c.new, err, left)
		}
	}
}

// FuzzMaster wants an error that names the file, or a master with exercises.
func FuzzMaster(f *testing.F) {
	fuzz.Seed(f, sample)
	f.Fuzz(func(t *testing.T, text string) {
		if m, err := readMaster(sample, text); err == nil && len(m.Exercises) == 0 || err != nil && !strings.HasPrefix(err.Error(), "sums.ipynb: ") {
			t.Errorf("got %+v, %v", m, err)
		}
	})
}

func TestStudentsGetNoSecret(t *testing.T) {
	m, dir := must(readMaster()), t.TempDir()
	key := must(m.Key(t.Context(), 123456789, "", io.Discard))
	if err := m.Release(t.Context(), key, dir, classroom.ReleaseOptions{Unverified: true}); err != nil {
		t.Fatal(err)
	}
	_, hidden, _ := strings.Cut(key.Exercises[0].Check, "judge.On(1, sizes),\n\tjudge.On(")
	handout, solution := must(os.ReadFile(dir+"/student/sums.ipynb")), must(os.ReadFile(dir+"/solution/sums.ipynb"))
	for _, secret := range []string{"rectangle :=", "return n + n", "Two such", hidden[:19]} {
		if bytes.Contains(handout, []byte(secret)) || !bytes.Contains(solution, []byte(secret)) {
			t.Errorf("%q should be in the solution alone", secret)
		}
	}
	if bytes.Contains(handout, []byte("private")) || bytes.Contains(handout, []byte("123456789")) {
		t.Error("the handout has the master's outputs or metadata, or the seed")
	}
	if err := m.Release(t.Context(), key, dir, classroom.ReleaseOptions{}); err == nil || !strings.Contains(err.Error(), "not empty") {
		t.Errorf("a second release into the folder gave %v", err)
	}
}

func TestAnInstructorsBlindFile(t *testing.T) {
	file := filepath.Join(t.TempDir(), "mine.txt")
	key := func(m *classroom.Master, content string) (*classroom.Key, error) {
		if err := os.WriteFile(file, []byte(content), 0o644); err != nil {
			t.Fatal(err)
		}
		return m.Key(t.Context(), 1, file, io.Discard)
	}
	m := must(readMaster("// Check: double, 0.5 points", "// Check: double, 1 point\n// Blind: 5 sentences of toy"))
	k := must(key(m, "Quiet JJ B-NP\r\nowls NNS E-NP\r\n"))
	if k.Blind != "Quiet\tJJ\tB-NP\nowls\tNNS\tI-NP\n\n" || must(classroom.KeyOf(m.Handout(k))).Blind != "" {
		t.Errorf("the key has %q, which must not be in the handout", k.Blind)
	}
	if _, err := key(m, "owls B-NP\n"); err == nil || !strings.Contains(err.Error(), "part of speech") {
		t.Errorf("a file with no parts of speech gave %v", err)
	}
	if _, err := key(must(readMaster()), "owls NNS B-NP\n"); err == nil {
		t.Error("a master with no Blind line took a blind file")
	}
}

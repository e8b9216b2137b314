package cells

import (
	"slices"
	"strings"
	"testing"
)

func TestASyntaxErrorNamesItsLineAndTheRuleThatItBreaks(t *testing.T) {
	for source, want := range map[string]string{
		"x := 1":                         "cell [1], line 1: expected declaration, found x\n    x := 1\n    ^\nStatements go below",
		"!ls \\\n-l\nprint(1)\n%%":       "line 3: expected declaration, found print\n    print(1)\n    ^\nStatements go below",
		" %%\nprint(1)":                  "at the very start of its line",
		"%%\nx := 1\nfunc f() {}":        "    func f() {}\n         ^\nFunctions and imports go above",
		"%%\nif true {\n\t\tprint(\"名\"": "line 3: missing ',' before newline in argument list\n    print(\"名\"\n              ^",
		"%%\nif true {\n\tprint(1)":      "a brace or a bracket that is not closed",
	} {
		c := Read(source, 1, "")
		if got := NewHistory().Program(c, c.text).CompileError(""); !strings.Contains(got, want) {
			t.Errorf("for %q got\n%s\nwant\n%s", source, got, want)
		}
	}
}

func TestLinesAreFoundInWhatGoNBRearranges(t *testing.T) {
	h := NewHistory()
	h.Accept(Read("func f() { old() }", 1, ""))
	h.Accept(Read("\nfunc f() {\n\tnew()\n}\nconst k = 1\nfunc init_a() {\n\tf()\n}", 2, ""))
	c := Read("var x, y = 1, []int{\n\t2,\n}", 3, "")
	const main = "package main\nconst k = 1\nvar (\n\tx = 1\n\ty = []int{\n\t2,\n}\n)\nfunc f() {\n\tnew()\n}\nfunc init() {\n\tf()\n}\nfunc main() {}"
	got := h.Program(c, main).Rename("main.go:2 (./main.go:6:2) /tmp/gonb_0123abcd/main.go:10 main.go:13 main.go:15 cmd/main.go:2 main.go:99")
	const want = "cell [2], line 5 (cell [3], line 2) cell [2], line 3 cell [2], line 7 main.go:15 cmd/main.go:2 main.go:99"
	if got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestOnlyCellsThatReachBrokenCodeAreRefused(t *testing.T) {
	const good = "type T struct{}\nfunc (T) m() int { return f() }\nfunc f() int { return 1 }"
	for name, c := range map[string]struct {
		broken, id, next string
		refused          bool
	}{
		"through a method":       {"func f() int { return }", "", "%%\nT{}.m()", true},
		"a method":               {"func g() {\nfunc (t *T) m() int {}", "", "%%\nT{}.m()", true},
		"past reading":           {"fun f() int", "a", "%%\nf()", true},
		"stopped, but unchanged": {good, "a", "%%\nf()", false},
		"a local of that name":   {"func f() {", "", "%%\nf := 1\nprint(f, x.f)", false},
		"corrected":              {"func f() {", "", "func f() {}\n%%\nf()", false},
		"dropped":                {"func f() {", "", "%rm f\n%%\nf()", false},
		"after a reset":          {"func f() {", "", "%reset\n%%\nf()", false},
	} {
		h := NewHistory()
		h.Accept(Read(good, 1, "a"))
		h.Reject(Read(c.broken, 2, c.id))
		next := Read(c.next, 3, "b")
		h.Begin(next)
		if err := h.CheckCurrent(next); (err != nil) != c.refused {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

// split takes the cursor's mark out of some source.
func split(marked string) (source string, cursor int) {
	return strings.Replace(marked, "‸", "", 1), strings.Index(marked, "‸")
}

func newEditor() *Editor {
	h := NewHistory()
	h.Accept(Read(`import str "strings"
type inner struct{ depth int }
type tree struct {
	inner
	words []string
}
func (t *tree) width() int { return 0 }
var forest = []tree{}`, 1, ""))
	return NewEditor(h, ".", "fmt", "sort")
}

func TestCompletion(t *testing.T) {
	e := newEditor()
	for marked, want := range map[string]string{
		"%%\nfores‸":                               "forest",
		"%%\nforest[0].‸\nprint(1)":                "depth inner width words",
		"%%\nfmt.Println(forest[0].w‸":             "width words",
		"%%\nfmt.sprintl‸":                         "Sprintln",
		"%%\nsor‸":                                 "sort",
		"%%\nvar b str.Builder\nb.WriteR‸":         "WriteRune",
		"%%\nalpha := 1\nif al‸\nalso := 2":        "alpha",
		"%%\nfor _, t := range fores‸":             "forest",
		"%%\nfor _, t := range forest {\n\tt.wi‸":  "width",
		"%%\nprint(tree{wo‸})":                     "words",
		"func f(score int) int {\n\treturn sc‸\n}": "score",
		"var forest = 1.5\nvar x = forest.‸":       "",
		"%%\nprint(\"fores‸\")":                    "",
		"!ls fores‸":                               "",
	} {
		source, cursor := split(marked)
		_, got, err := e.Complete(t.Context(), source, cursor)
		if err != nil || !slices.Equal(got, strings.Fields(want)) {
			t.Errorf("for %q got %v, %v; want %s", marked, got, err, want)
		}
	}
}

func TestHelp(t *testing.T) {
	e := newEditor()
	for marked, want := range map[string]string{
		"%%\nstr.Repeat(\"a\", ‸)": "func strings.Repeat(s string, count int) string\n\nRepeat returns",
		"%%\nfor‸est[0].width()":   "var forest []tree",
	} {
		source, cursor := split(marked)
		if got, err := e.Help(t.Context(), source, cursor); err != nil || !strings.HasPrefix(got, want) {
			t.Errorf("for %q got %q, %v", marked, got, err)
		}
	}
}

// Every start of a cell is something that a user may have typed so far.
func TestNoUnfinishedCellUpsetsTheKernel(t *testing.T) {
	const whole = "import \"fmt\"\nvar a, b = 1, `\n%x`\nfunc (t *tree) f[T any](x ...T) {\n\tfmt.Print(tree{words: nil}.words[0])\n}\n%% -v\nswitch x := a.(type) {}"
	e := newEditor()
	for end := range len(whole) + 1 {
		c := Read(whole[:end], 1, "")
		e.history.Begin(c)
		_ = e.history.CheckCurrent(c)
		e.history.Reject(c)
		if got := e.history.Program(c, c.text).CompileError(""); (c.fault != nil) != strings.HasPrefix(got, "cell [1], line ") {
			t.Errorf("for %q got %q", whole[:end], got)
		}
		if _, _, err := e.Complete(t.Context(), whole[:end], end); err != nil {
			t.Errorf("for %q got %v", whole[:end], err)
		}
	}
}

package export

import (
	"strings"
	"testing"

	"github.com/trellis/trellis/internal/fuzz"
)

// FuzzMaths wants the source back once each formula is put where it was lifted.
func FuzzMaths(f *testing.F) {
	fuzz.Seed(f, `$a_1$ and $$b$$ cost $5`, "```go\n$a$\n```\n$c$ `d`\n\n    $e$\n", `\begin{align*}a\end{align*} \$`)
	f.Fuzz(func(t *testing.T, source string) {
		lifted, formulas := liftMaths(source)
		if strings.Contains(source, `\\$`) || strings.Contains(source, "<") || strings.Contains(source, placeholder) {
			return // These change by design.
		}
		if got, err := restoreMaths(lifted, formulas, func(f formula) (string, error) { return f.source, nil }); err != nil || got != source {
			t.Errorf("%q became %q, %v", source, got, err)
		}
	})
}

func FuzzHighlight(f *testing.F) {
	fuzz.Seed(f, "%%\nfor i := 0x1; 'a' < `树\n`; /* c */ { // d", "!ls $HOME \"open", "/* open", "\uFEFFfunc")
	f.Fuzz(func(t *testing.T, source string) {
		var got strings.Builder
		for _, token := range highlight(source) {
			got.WriteString(token.Text)
		}
		if got.String() != strings.ReplaceAll(source, "\r", "") {
			t.Errorf("%q became %q", source, &got)
		}
	})
}

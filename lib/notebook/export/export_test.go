package export

import (
	"context"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/trellis/trellis/lib/notebook/ipynb"
)

func ExampleHTML() {
	n := ipynb.New(ipynb.Cell{Type: ipynb.Markdown, Source: "# Chains\nThere are $K^n$ paths."})
	var page strings.Builder
	if err := HTML(context.Background(), &page, n, Options{}); err != nil {
		log.Fatal(err)
	}
	fmt.Println(strings.Contains(page.String(), "<title>Chains</title>"), strings.Contains(page.String(), `class="katex"`))
	// Output: true true
}

func TestWhatCountsAsMathematics(t *testing.T) {
	for source, want := range map[string][]string{
		`$a_1$ and $b_2$.`:                        {"a_1", "b_2"},
		"$$\nx\n- y \\\\\n$$":                     {"\nx\n- y \\\\\n"},
		`| $p(a|b)$ | $\$$ |`:                     {"p(a|b)", `\$`},
		`\begin{align*}a\end{align*}`:             {`\begin{align*}a\end{align*}`},
		"PRP$ and WP$ cost $5 or $6, \\$a\\$":     nil,
		"`PRP$` and ``a`$b$`` but $c$":            {"c"},
		"```go\n$a$\n\n$b$\n```\n$c$ `d`":         {"c"},
		"text\n\n    $a$\n\nan open ` tick $b$ $": {"b"},
		"$a\n\nb$ \\":                             nil,
	} {
		_, formulas := liftMaths(source)
		var got []string
		for _, f := range formulas {
			got = append(got, f.tex)
		}
		if !slices.Equal(got, want) {
			t.Errorf("in %q, got %q, want %q", source, got, want)
		}
	}
}

func exported(t *testing.T, options Options, cells ...ipynb.Cell) string {
	t.Helper()
	var page strings.Builder
	if err := HTML(t.Context(), &page, ipynb.New(cells...), options); err != nil {
		t.Fatal(err)
	}
	return page.String()
}

func prose(source ipynb.Text) ipynb.Cell { return ipynb.Cell{Type: ipynb.Markdown, Source: source} }

func TestCodeAndWhatItPrintsStayText(t *testing.T) {
	cell := ipynb.Cell{Type: ipynb.Code, Source: "source</script>", Outputs: []ipynb.Output{
		{Type: ipynb.Stream, Name: "stdout", Text: "10%\r\x1b[1m<s>"}, {Type: ipynb.Stream, Name: "stdout", Text: " $x_1$\n"},
	}}
	for _, noCode := range []bool{false, true} {
		page := exported(t, Options{NoCode: noCode}, cell)
		if !strings.Contains(page, ">&lt;s&gt; $x_1$</pre>") || strings.Contains(page, "source&lt;/script&gt;") == noCode {
			t.Errorf("with NoCode %v, got:\n%s", noCode, page)
		}
	}
}

func TestPicturesAreEmbeddedOrBecomeLinks(t *testing.T) {
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "a b.png"), []byte("one"), 0o644); err != nil {
		t.Fatal(err)
	}
	cell := prose("![$x$](a%20b.png) ![pasted](attachment:c.png) ![far](https://example.invalid/d.png)")
	cell.Attachments = map[string]ipynb.Bundle{"c.png": {"image/png": []byte(`"dHdv\n"`)}}
	page := exported(t, Options{Dir: dir}, cell)
	for _, want := range []string{`src="data:image/png;base64,b25l" alt="$x$"`, `base64,dHdv"`, `<a href="https://example.invalid/d.png">far</a>`} {
		if !strings.Contains(page, want) {
			t.Errorf("no %s in:\n%s", want, page)
		}
	}
}

func TestErrorsNameTheirCell(t *testing.T) {
	for want, source := range map[string]ipynb.Text{
		`cell 2: cannot typeset $\nosuch$: Undefined control sequence: \nosuch`: `$\nosuch$ $x$`,
		"cell 2: open gone.png: no such file or directory":                      "![](gone.png)",
		"cell 2: notes.txt is not a picture":                                    "![](notes.txt)",
	} {
		err := HTML(t.Context(), &strings.Builder{}, ipynb.New(prose("fine"), prose(source)), Options{})
		if err == nil || err.Error() != want {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestNoLinkToAFileIsDead(t *testing.T) {
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "lstm.go"), []byte("var gates = a < b"), 0o644); err != nil {
		t.Fatal(err)
	}
	cell := prose("## Two losses\n\n[the layer](../lstm.go#L1), [again](../lstm.go), [`gone.go`](gone.go), [next](b.ipynb#Two-losses), " +
		"[the *manual*](../docs/parts.md), [above](#Two-losses), [far](https://example.invalid/a.go)")
	options := Options{Dir: filepath.Join(dir, "notebooks"), Pages: map[string]string{"b.ipynb": "b.html"}}
	page := exported(t, options, cell)
	for _, want := range []string{
		`<a href="#source-1">the layer</a>, <a href="#source-1">again</a>, <code>gone.go</code>, <a href="b.html#Two-losses">next</a>`,
		`the <em>manual</em> (../docs/parts.md), <a href="#Two-losses">above</a>, <a href="https://example.invalid/a.go">`,
		`<h2 id="Two-losses">`, `id="source-1"`, "gates = a &lt; b",
	} {
		if !strings.Contains(page, want) {
			t.Errorf("no %s in:\n%s", want, page)
		}
	}
	options.NoCode = true
	if page := exported(t, options, cell); strings.Contains(page, "gates") || !strings.Contains(page, "the layer (../lstm.go)") {
		t.Errorf("without code, got:\n%s", page)
	}
}

package notebooks

import (
	"go/ast"
	"go/parser"
	"go/token"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/yuin/goldmark"
	markdown "github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/text"

	"github.com/trellis/trellis/lib/notebook/ipynb"
)

// A link is one that leads to a file of the project.
type link struct {
	text string
	path string // from this folder
}

var (
	// formula matches mathematics, in which p[i](x) is no link.
	formula = regexp.MustCompile(`(?s)\$\$.*?\$\$|\$[^\s$](?:[^$\n]*[^\s$])?\$`)
	// goName matches nn.LSTM, p.Recur and nn.Pass.Recur. Its groups are the last two names.
	goName = regexp.MustCompile(`^(?:\w+\.)?(\w+)\.([A-Z]\w*)$`)
)

// linksIn lists the relative links of some Markdown.
func linksIn(prose string) (links []link) {
	source := []byte(formula.ReplaceAllString(prose, "x"))
	var visit func(node markdown.Node)
	visit = func(node markdown.Node) {
		if found, ok := node.(*markdown.Link); ok {
			target, err := url.Parse(string(found.Destination))
			if err != nil {
				target = &url.URL{Path: string(found.Destination)}
			}
			if !target.IsAbs() && target.Path != "" {
				links = append(links, link{text: textOf(found, source), path: target.Path})
			}
		}
		for child := node.FirstChild(); child != nil; child = child.NextSibling() {
			visit(child)
		}
	}
	visit(goldmark.New(goldmark.WithExtensions(extension.GFM)).Parser().Parse(text.NewReader(source)))
	return links
}

func textOf(node markdown.Node, source []byte) string {
	if leaf, ok := node.(*markdown.Text); ok {
		return string(leaf.Value(source))
	}
	var all strings.Builder
	for child := node.FirstChild(); child != nil; child = child.NextSibling() {
		all.WriteString(textOf(child, source))
	}
	return all.String()
}

// fault says what is wrong with a link, or is "".
func (l link) fault() string {
	if _, err := os.Stat(l.path); err != nil || filepath.IsAbs(l.path) {
		return "the project has no such file"
	}
	name := goName.FindStringSubmatch(l.text)
	if name == nil {
		return ""
	}
	file, err := parser.ParseFile(token.NewFileSet(), l.path, nil, parser.SkipObjectResolution)
	if err != nil {
		return "that is no Go file"
	}
	own, members := declaredIn(file)
	if members[name[2]] || own[name[2]] && file.Name.Name == name[1] {
		return ""
	}
	return "that file does not declare it"
}

// declaredIn gives the names that a file adds to its package, and those of its methods and fields.
func declaredIn(file *ast.File) (own, members map[string]bool) {
	own = map[string]bool{}
	members = map[string]bool{}
	ast.Inspect(file, func(node ast.Node) bool {
		switch n := node.(type) {
		case *ast.FuncDecl:
			if n.Recv == nil {
				own[n.Name.Name] = true
			} else {
				members[n.Name.Name] = true
			}
			return false
		case *ast.TypeSpec:
			own[n.Name.Name] = true
		case *ast.ValueSpec:
			for _, name := range n.Names {
				own[name.Name] = true
			}
			return false
		case *ast.Field:
			for _, name := range n.Names {
				members[name.Name] = true
			}
		}
		return true
	})
	return own, members
}

func TestLinksLeadToWhatTheyName(t *testing.T) {
	check := func(t *testing.T, prose string) {
		for _, l := range linksIn(prose) {
			if fault := l.fault(); fault != "" {
				t.Errorf("[%s](%s): %s", l.text, l.path, fault)
			}
		}
	}
	t.Run("README.md", func(t *testing.T) { check(t, read(t, "README.md")) })
	for _, path := range lessons(t) {
		t.Run(path, func(t *testing.T) {
			for _, source := range sources(t, path, ipynb.Markdown) {
				check(t, source)
			}
		})
	}
}

func TestBrokenLinksAreFound(t *testing.T) {
	for prose, want := range map[string]int{
		"[`nn.LSTM`](../lib/nn/lstm.go#L13) and [the index](README.md)": 0,
		"[`p.Recur`](../lib/nn/recur.go)":                               0,
		"[`model.Recipe.Seed`](../lib/model/recipe.go)":                 0,
		"[`model.WLL`](../lib/model/loss.go)":                           0,
		"[a paper](https://example.org/paper) and [above](#above)":      0,
		"$p[i](x)$, $$q[j](y)$$ and `steps[0](z)`":                      0,
		"[a lesson](99-missing.ipynb)":                                  1,
		"| a |\n|---|\n| [`nn.LSTM`](../lib/nn/window.go) |":            1,
		"[`encoder.LSTM`](../lib/nn/lstm.go)":                           1,
		"[`nn.LSTM`](../lib/nn) and [`nn.LSTM`](README.md)":             2,
	} {
		got := 0
		for _, l := range linksIn(prose) {
			if l.fault() != "" {
				got++
			}
		}
		if got != want {
			t.Errorf("%q has %d broken links, want %d", prose, got, want)
		}
	}
}

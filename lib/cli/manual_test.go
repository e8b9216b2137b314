package cli

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"golang.org/x/tools/go/packages"

	"github.com/trellis/trellis/lib/preset"
)

func pages() []string {
	docs := must(filepath.Glob("../../docs/*.md"))
	if len(docs) == 0 {
		panic("the manual has no pages")
	}
	return append(docs, "../../README.md")
}

// blocks gives a page's fenced blocks in one language.
func blocks(page, language string) (found []string) {
	for _, match := range regexp.MustCompile("(?s)```"+language+"\n(.*?)```").FindAllStringSubmatch(string(must(os.ReadFile(page))), -1) {
		found = append(found, match[1])
	}
	return found
}

func TestTheManualsLinksLeadSomewhere(t *testing.T) {
	link, notInAnchor := regexp.MustCompile(`\]\(([\w./-]*)#?([\w-]*)\)`), regexp.MustCompile(`[^\w\n# -]`)
	for _, page := range pages() {
		for _, match := range link.FindAllStringSubmatch(string(must(os.ReadFile(page))), -1) {
			target := page
			if match[1] != "" {
				target = filepath.Join(filepath.Dir(page), match[1])
			}
			content, err := os.ReadFile(target)
			anchors := strings.ReplaceAll(notInAnchor.ReplaceAllString(strings.ToLower(string(content)), ""), " ", "-")
			if err != nil || match[2] != "" && !strings.Contains(anchors, "#-"+match[2]+"\n") {
				t.Errorf("%s links to %s, which is not there", page, match[0][1:])
			}
		}
	}
}

func TestTheManualsPresetsAreThePrograms(t *testing.T) {
	const path = "../../docs/presets.md"
	var page strings.Builder
	page.WriteString("# Presets\n\nA preset is a [tree of parts](parts.md) with a paper's choices. `trellis models PRESET` prints that tree, and every setting that it reads.\n" +
		"Encoder, head and loss are those of the standard profile. `make update` writes this page.\n")
	presets := preset.List()
	for _, family := range []struct{ name, title, page string }{
		{"tagger", "Taggers", "taggers.md"}, {"lm", "Word vectors", "taggers.md"},
		{"depparser", "Dependency parsers", "dependency-parsers.md"}, {"conparser", "Constituency parsers", "constituency-parsers.md"},
	} {
		fmt.Fprintf(&page, "\n## %s\n\n[%s](%[2]s) has the details.\n\n| Preset | Is | Encoder | Head | Loss |\n|---|---|---|---|---|\n", family.title, family.page)
		for ; len(presets) > 0 && presets[0].Family == family.name; presets = presets[1:] {
			p := presets[0]
			fmt.Fprintf(&page, "| `%s` | %s | %s | %s | %s |\n", p.Name, p.Summary, valueOf(p, "encoder"), valueOf(p, "head"), valueOf(p, "loss"))
		}
	}
	if len(presets) > 0 {
		t.Fatalf("the page has no place for %s", presets[0].Name)
	}
	if *update {
		must(0, os.WriteFile(path, []byte(page.String()), 0o600))
	} else if string(must(os.ReadFile(path))) != page.String() {
		t.Error("docs/presets.md is out of date: run make update")
	}
}

func valueOf(p preset.Preset, key string) string {
	for _, setting := range p.Settings {
		if setting.Key == key {
			return setting.Value
		}
	}
	return "–"
}

// library has the types of the packages that another module can use.
var library = sync.OnceValue(func() (public []*types.Package) {
	for _, p := range must(packages.Load(&packages.Config{Mode: packages.NeedName | packages.NeedTypes}, module, module+"/data", module+"/experiments", module+"/lib/...")) {
		if len(p.Errors) > 0 {
			panic(p.Errors[0])
		}
		if !strings.Contains(p.PkgPath, "/internal/") && p.Name != "main" {
			public = append(public, p.Types)
		}
	}
	return public
})

// given declares what the manual's fragments of Go take for granted.
const given = `
var (
	ctx      context.Context
	n        int
	rate     float64
	lengths  []int
	train    []corpus.Sentence
	weights  [][]float64
	score    transition.Scorer[transition.Config]
	update   transition.Update[transition.Config]
	features func(transition.Item[transition.Config]) []int
)
`

type imported []*types.Package

func (known imported) Import(path string) (*types.Package, error) {
	return known[slices.IndexFunc(known, func(p *types.Package) bool { return p.Path() == path })], nil
}

// TestTheManualsGoCompiles checks the types of each fragment. A page's fragments share their declarations, as a notebook's cells do.
func TestTheManualsGoCompiles(t *testing.T) {
	var known imported
	paths := []string{"context", "fmt", "math", "math/rand/v2", "os"}
	for _, p := range library() {
		if p.Name() != "train" {
			paths = append(paths, p.Path())
		}
	}
	var head strings.Builder
	for _, p := range must(packages.Load(&packages.Config{Mode: packages.NeedName | packages.NeedTypes}, paths...)) {
		known = append(known, p.Types)
		fmt.Fprintf(&head, "import %q\n", p.PkgPath)
	}
	preamble := regexp.MustCompile(`(?s)package main\n|import \(.*?\)\n|%%\n`)
	fragments := 0
	for _, page := range pages() {
		source := []string{"package main\n", head.String(), given}
		for _, block := range blocks(page, "go") {
			if block = preamble.ReplaceAllString(block, ""); !strings.Contains("\n"+block, "\nfunc ") {
				block = "func _() {\n" + block + "}\n"
			}
			source = append(source, block)
			fragments++
		}
		files := token.NewFileSet()
		config := types.Config{Importer: known, Error: func(err error) {
			if !strings.Contains(err.Error(), "and not used") {
				t.Error(err)
			}
		}}
		_, _ = config.Check("main", files, []*ast.File{must(parser.ParseFile(files, page, strings.Join(source, ""), 0))}, nil) // Error has them all.
	}
	if fragments == 0 {
		t.Error("the manual has no Go")
	}
}

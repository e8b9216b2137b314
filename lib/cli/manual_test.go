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
	"testing"

	"golang.org/x/tools/go/packages"

	"github.com/trellis/trellis/lib/preset"
)

func pages() []string { return append(must(filepath.Glob("../../docs/*.md")), "../../README.md") }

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
	page.WriteString("# Presets and their settings\n\n`make update` writes this page from the presets. `trellis models PRESET` gives one preset's values.\n")
	presets := preset.List()
	for _, family := range []struct{ name, title, page string }{
		{"tagger", "Taggers", "taggers.md"}, {"lm", "Word vectors", "taggers.md"},
		{"depparser", "Dependency parsers", "dependency-parsers.md"}, {"conparser", "Constituency parsers", "constituency-parsers.md"},
	} {
		fmt.Fprintf(&page, "\n## %s\n\n[%s](%[2]s) has the details.\n\n| Preset | Is |\n|---|---|\n", family.title, family.page)
		var settings strings.Builder
		for len(presets) > 0 && presets[0].Family == family.name {
			fmt.Fprintf(&page, "| `%s` | %s |\n", presets[0].Name, presets[0].Summary)
			settings.Reset() // A family's presets all have the same ones.
			for _, s := range presets[0].Settings {
				fmt.Fprintf(&settings, "| `%s` | %s | %s |\n", s.Key, strings.ReplaceAll(s.Help, "|", `\|`), strings.Join(s.Choices, ", "))
			}
			presets = presets[1:]
		}
		page.WriteString("\n| Setting | Means | Choices |\n|---|---|---|\n" + settings.String())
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
	for _, page := range pages() {
		source := []string{"package main\n", head.String(), given}
		for _, block := range blocks(page, "go") {
			if block = preamble.ReplaceAllString(block, ""); !strings.Contains("\n"+block, "\nfunc ") {
				block = "func _() {\n" + block + "}\n"
			}
			source = append(source, block)
		}
		files := token.NewFileSet()
		config := types.Config{Importer: known, Error: func(err error) {
			if !strings.Contains(err.Error(), "and not used") {
				t.Error(err)
			}
		}}
		_, _ = config.Check("main", files, []*ast.File{must(parser.ParseFile(files, page, strings.Join(source, ""), 0))}, nil) // Error has them all.
	}
}

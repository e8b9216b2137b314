package report

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/trellis/trellis/lib/notebook/ipynb"
	"github.com/trellis/trellis/lib/view"
)

// manualSite writes the whole manual, with a lesson that links to it.
func manualSite(t *testing.T) site {
	lesson := filepath.Join(t.TempDir(), "lesson.ipynb")
	must(0, ipynb.New(ipynb.Cell{Type: ipynb.Markdown, Source: "[a loss](../docs/parts.md#a-loss)"}).WriteFile(lesson))
	s := site{Site: view.Site{Dir: t.TempDir()}, manual: must(readManual("../..")), lessons: map[string]string{"00-start-here": lesson}}
	must(0, s.write(t.Context()))
	return s
}

func TestTheManualsIndexListsEveryPageOnceInFourGroups(t *testing.T) {
	m := must(readManual("../.."))
	var groups, listed []string
	for _, group := range m.groups {
		groups = append(groups, group.Title)
	}
	if !slices.Equal(groups, []string{"Tutorial", "How-to guides", "Reference", "Explanation"}) {
		t.Errorf("the groups are %q", groups)
	}
	for _, c := range m.chapters() {
		listed = append(listed, filepath.Join(m.source, c.file))
	}
	slices.Sort(listed)
	if want := append([]string{"../../CHANGELOG.md"}, must(filepath.Glob("../../docs/*.md"))...); !slices.Equal(listed, want) {
		t.Errorf("docs/README.md lists %q, and should list %q", listed, want)
	}
}

func TestTheManualsLinksWorkInTheSite(t *testing.T) {
	s := manualSite(t)
	read := func(name string) string { return string(must(os.ReadFile(filepath.Join(s.Dir, name)))) }
	link := regexp.MustCompile(`(?:<a href=|"target":)"([^"#:]*)#?([^":]*)"`)
	for _, c := range s.manual.chapters() {
		for _, match := range link.FindAllStringSubmatch(read(c.Target()), -1) {
			page := match[1]
			if page == "" {
				page = c.Target()
			}
			if target := read(page); match[2] != "" && !strings.Contains(target, `id="`+match[2]+`"`) {
				t.Errorf("%s: %s leads nowhere", c.file, match[0])
			}
		}
	}
	for _, want := range [][2]string{
		{"index.html", `href="manual.html"`},
		{"00-start-here.html", `href="manual-parts.html#a-loss"`},
		{"manual-tutorial.html", `href="00-start-here.html"`},
		{"manual-tutorial.html", `href="manual-how-to.html" rel="next"`},
		{"manual-changelog.html", `href="manual-adapting.html#partial-annotation"`},
		{"manual.html", `"target":"manual-parts.html#a-loss"`},
	} {
		if !strings.Contains(read(want[0]), want[1]) {
			t.Errorf("%s lacks %s", want[0], want[1])
		}
	}
}

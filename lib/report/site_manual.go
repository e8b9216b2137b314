package report

import (
	"context"
	_ "embed" // for the template and the script
	"fmt"
	"html/template"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/trellis/trellis/lib/notebook/export"
	"github.com/trellis/trellis/lib/view"
)

const manualIndex = "docs/README.md"

// A manual is the Markdown files that docs/README.md lists, in the groups that its headings make.
type manual struct {
	source string // the clone that holds it; "" if the site has no manual
	groups []chapterGroup
}

type chapterGroup struct {
	Title    string
	Chapters []chapter
}

// A chapter is one file of the manual.
type chapter struct {
	Title string
	file  string // its path in the clone
}

// name is that of the chapter's page in the site, without ".html".
func (c chapter) name() string {
	if c.file == manualIndex {
		return "manual"
	}
	return "manual-" + strings.ToLower(strings.TrimSuffix(path.Base(c.file), ".md"))
}

// Target is the chapter's page.
func (c chapter) Target() string { return c.name() + ".html" }

var indexChapter = chapter{Title: "The manual", file: manualIndex}

func readManual(source string) (manual, error) {
	m := manual{source: source}
	index, err := m.convert(indexChapter, nil)
	if err != nil {
		return m, err
	}
	for _, passage := range index.Passages[1:] {
		group := chapterGroup{Title: passage.Heading}
		for _, link := range passage.Links {
			if path.Ext(link.Target) == ".md" && path.Base(link.Target) != "README.md" {
				group.Chapters = append(group.Chapters, chapter{link.Text, path.Join("docs", link.Target)})
			}
		}
		m.groups = append(m.groups, group)
	}
	return m, nil
}

// chapters lists the index, and then every chapter in the order of reading.
func (m manual) chapters() []chapter {
	if m.source == "" {
		return nil
	}
	all := []chapter{indexChapter}
	for _, group := range m.groups {
		all = append(all, group.Chapters...)
	}
	return all
}

func (m manual) convert(c chapter, pages map[string]string) (export.Document, error) {
	file := filepath.Join(m.source, c.file)
	markdown, err := os.ReadFile(file)
	if err != nil {
		return export.Document{}, err
	}
	document, err := export.Markdown(markdown, export.Options{Title: c.Title, Dir: filepath.Dir(file), Pages: pages})
	if err != nil {
		return document, fmt.Errorf("%s: %w", file, err)
	}
	return document, nil
}

// links leads to the manual's index and to the first chapter of each group.
func (m manual) links() view.View {
	if m.source == "" {
		return view.View{}
	}
	all := []view.Link{{Text: "Contents and search", Target: indexChapter.Target()}}
	for _, group := range m.groups {
		if len(group.Chapters) > 0 {
			all = append(all, view.Link{Text: group.Title, Target: group.Chapters[0].Target()})
		}
	}
	return view.Links("Manual", all...)
}

// pagesFrom gives the page that stands for each lesson and chapter, by the file's path from a folder of the clone.
func (s site) pagesFrom(folder string) map[string]string {
	pages := map[string]string{}
	add := func(file, page string) {
		relative, _ := filepath.Rel(folder, file) // Both are inside the clone.
		pages[filepath.ToSlash(relative)] = page
	}
	add("README.md", homePage)
	add("notebooks/README.md", contentsPage)
	for name := range s.lessons {
		add("notebooks/"+name+".ipynb", s.lessonTarget(name))
	}
	for _, c := range s.manual.chapters() {
		add(c.file, c.Target())
	}
	return pages
}

// A searchEntry is a passage as the search script takes it.
type searchEntry struct {
	Page    string `json:"page"`
	Heading string `json:"heading"`
	Target  string `json:"target"`
	Text    string `json:"text"`
}

// A manualPage is what the template takes.
type manualPage struct {
	Groups         []chapterGroup
	Index, Current chapter
	Previous, Next chapter
	Headings       []export.Passage
	Body           template.HTML
	Entries        []searchEntry // Only the index has them. The other pages send their searches to it.
	Script         template.JS
}

var (
	//go:embed manual.html
	manualSource   string
	manualTemplate = template.Must(template.New("").Parse(manualSource))

	//go:embed manual.js
	manualScript string
)

func (s site) writeManual(ctx context.Context) error {
	chapters := s.manual.chapters()
	documents := make([]export.Document, len(chapters))
	var entries []searchEntry
	for i, c := range chapters {
		var err error
		if documents[i], err = s.manual.convert(c, s.pagesFrom(path.Dir(c.file))); err != nil {
			return err
		}
		if c != indexChapter {
			entries = append(entries, searchEntries(c, documents[i])...)
		}
	}
	for i, c := range chapters {
		page := manualPage{Groups: s.manual.groups, Index: indexChapter, Current: c, Script: template.JS(manualScript)}
		if c == indexChapter {
			page.Entries = entries
		} else {
			page.Previous = chapters[i-1]
		}
		if i+1 < len(chapters) {
			page.Next = chapters[i+1]
		}
		if err := s.writeChapter(ctx, page, documents[i]); err != nil {
			return err
		}
	}
	return nil
}

func searchEntries(c chapter, document export.Document) (entries []searchEntry) {
	for _, passage := range document.Passages {
		if passage.Heading+passage.Text != "" {
			entries = append(entries, searchEntry{document.Title, passage.Heading, c.Target() + "#" + passage.Anchor, passage.Text})
		}
	}
	return entries
}

func (s site) writeChapter(ctx context.Context, page manualPage, document export.Document) (err error) {
	if page.Body, err = document.Body.HTML(); err != nil {
		return err
	}
	for _, passage := range document.Passages {
		if passage.Level == 2 {
			page.Headings = append(page.Headings, passage)
		}
	}
	var html strings.Builder
	if err := manualTemplate.Execute(&html, page); err != nil {
		return err
	}
	section := view.Section{Views: []view.View{view.Markup(template.HTML(html.String()))}}
	return s.WritePage(ctx, page.Current.name(), view.Page{Title: document.Title, Home: homePage, Sections: []view.Section{section}})
}

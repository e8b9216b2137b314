// Package report writes results as pages that open offline: the site of the recorded tables, the page of a user's
// own runs, and the comparison of WLL with SLL that "make run" gives.
package report

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/trellis/trellis/lib/preset"
	"github.com/trellis/trellis/lib/study"
	"github.com/trellis/trellis/lib/view"
)

const (
	homePage     = "index.html"
	contentsPage = "contents.html"
)

// A site is the report of the recorded results while it is being written.
type site struct {
	view.Site
	recorded study.Figures
	tables   []study.Table
	presets  []preset.Preset
	lessons  map[string]string // their files, by name
	manual   manual
}

// WriteSite writes the recorded results into a folder, as pages that open offline: index.html, with the lectures' claims;
// contents.html, which maps the lectures to lessons, presets and tables; each table's results and errors; and the lessons and the manual,
// which it reads from source, a clone of Trellis, unless that is "".
func WriteSite(ctx context.Context, dir string, tables []study.Table, source string) error {
	s := site{Site: view.Site{Dir: dir}, tables: tables, presets: preset.List(), lessons: map[string]string{}}
	var err error
	if s.recorded, err = study.Recorded(); err != nil {
		return err
	}
	if source != "" {
		if s.manual, err = readManual(source); err != nil {
			return err
		}
		notebooks := filepath.Join(source, "notebooks")
		files, err := os.ReadDir(notebooks)
		if err != nil {
			return err
		}
		for _, file := range files {
			if name, found := strings.CutSuffix(file.Name(), ".ipynb"); found && indexed(name, func(t topic) string { return t.lessons }) {
				s.lessons[name] = filepath.Join(notebooks, file.Name())
			}
		}
	}
	return s.write(ctx)
}

func (s site) write(ctx context.Context) error {
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for _, t := range s.tables {
		group.Go(func() error { return s.writeTable(ctx, t) })
	}
	for name := range s.lessons {
		group.Go(func() error { return s.writeLesson(ctx, name) })
	}
	group.Go(func() error { return s.writeManual(ctx) })
	group.Go(func() error { return s.WritePage(ctx, "presets", s.presetsPage()) })
	group.Go(func() error { return s.WritePage(ctx, "contents", s.contents()) })
	if err := group.Wait(); err != nil {
		return err
	}
	index, err := s.claimsPage()
	if err != nil {
		return err
	}
	return s.WritePage(ctx, "index", index)
}

// indexed reports whether some topic has name in one of its lists.
func indexed(name string, list func(topic) string) bool {
	return slices.ContainsFunc(lectures, func(l lecture) bool {
		return slices.ContainsFunc(l.topics, func(t topic) bool { return slices.Contains(strings.Fields(list(t)), name) })
	})
}

func (s site) contents() view.Page {
	page := view.Page{
		Home:  homePage,
		Title: "Two lectures on neural structured prediction",
		Intro: "Each section and table of the lectures, with the lesson that teaches it, the presets that build it and the results that test it. " +
			"A name without a link is not part of this report.",
	}
	for _, l := range lectures {
		section := view.Section{Title: l.title, Text: l.about}
		for _, t := range l.topics {
			section.Views = append(section.Views, view.Topic(t.title, t.about,
				links("Lessons", t.lessons, s.lessonTarget), links("Presets", t.presets, s.presetTarget), links("Results", t.tables, s.tableTarget)))
		}
		page.Sections = append(page.Sections, section)
	}
	section := view.Section{Title: "All the tables"}
	for _, t := range s.tables {
		done, planned := s.progress(t)
		section.Views = append(section.Views, view.Topic(t.Title, fmt.Sprintf("%d of its %d figures are recorded.", done, planned),
			view.Links("Results", append([]view.Link{{Text: t.Name, Target: s.tableTarget(t.Name)}}, s.errorsLinks(t)...)...), view.Links("Files", downloads(t)...)))
	}
	page.Sections = append(page.Sections, section)
	return page
}

func (s site) progress(t study.Table) (done, planned int) {
	for r := range t.Rows {
		for c := range t.Columns {
			if t.Rows[r].Cells[c].Preset != "" {
				planned++
			}
			if s.recorded[t.Key(r, c)] != nil {
				done++
			}
		}
	}
	return done, planned
}

func links(label, names string, target func(name string) string) view.View {
	var all []view.Link
	for name := range strings.FieldsSeq(names) {
		all = append(all, view.Link{Text: name, Target: target(name)})
	}
	return view.Links(label, all...)
}

func (s site) lessonTarget(name string) string {
	if s.lessons[name] == "" {
		return ""
	}
	return name + ".html"
}

func (s site) tableTarget(name string) string {
	if !slices.ContainsFunc(s.tables, func(t study.Table) bool { return t.Name == name }) {
		return ""
	}
	return name + ".html"
}

func (s site) presetTarget(name string) string {
	if i := slices.IndexFunc(s.presets, func(p preset.Preset) bool { return p.Name == name }); i >= 0 {
		return fmt.Sprint("presets.html#section-", i+1)
	}
	return ""
}

func (s site) presetsPage() view.Page {
	page := view.Page{Title: "The presets", Intro: "`trellis train PRESET` trains one, and `--set key=value` changes a setting.", Home: homePage}
	for _, p := range s.presets {
		var tables []string
		for _, t := range s.tables {
			if slices.ContainsFunc(t.Rows, func(r study.Row) bool {
				return slices.ContainsFunc(r.Cells, func(c study.Cell) bool { return c.Preset == p.Name })
			}) {
				tables = append(tables, t.Name)
			}
		}
		var settings [][]string
		for _, setting := range p.Settings {
			settings = append(settings, []string{setting.Key + "=" + strings.ReplaceAll(setting.Value, ",", ", "), setting.Help})
		}
		page.Sections = append(page.Sections, view.Section{Title: p.Name, Text: "This is " + p.Summary + ".", Views: []view.View{
			links("Results", strings.Join(tables, " "), s.tableTarget), view.Fold("Its settings, at the standard profile", view.Grid(nil, settings)),
		}})
	}
	return page
}

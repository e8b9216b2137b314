package report

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/trellis/trellis/data"
	"github.com/trellis/trellis/internal/cache"
	"github.com/trellis/trellis/internal/output"
	"github.com/trellis/trellis/lib/result"
	"github.com/trellis/trellis/lib/study"
	"github.com/trellis/trellis/lib/view"
)

// curvesAChart is as many lines as have colours of their own.
const curvesAChart = 6

var fileFormats = []struct{ name, extension string }{{"CSV", "csv"}, {"Markdown", "md"}, {"LaTeX", "tex"}}

func downloads(t study.Table) (files []view.Link) {
	for _, format := range fileFormats {
		files = append(files, view.Link{Text: format.name, Target: "tables/" + t.Name + "." + format.extension})
	}
	return files
}

// errorsLinks leads to a table's page of errors. It has one only if some run kept sentences that may be quoted.
func (s site) errorsLinks(t study.Table) []view.Link {
	for c, column := range t.Columns {
		if _, open := openCorpus(column.Corpus); !open {
			continue
		}
		for r := range t.Rows {
			if figure := s.recorded[t.Key(r, c)]; figure != nil && figure.Runs[0].Mistakes != nil {
				return []view.Link{{Text: "its models' errors", Target: t.Name + "-errors.html"}}
			}
		}
	}
	return nil
}

// openCorpus finds a corpus of the catalogue, if its licence lets a page quote it.
func openCorpus(name string) (data.Entry, bool) {
	for _, entry := range data.List() {
		if entry.Name == name {
			return entry, entry.Open
		}
	}
	return data.Entry{}, false
}

// writeTable writes a table's pages, and its files.
func (s site) writeTable(ctx context.Context, t study.Table) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	shown, err := t.Fill(s.recorded, nil)
	if err != nil {
		return err
	}
	if err := s.checkDownloads(t); err != nil {
		return err
	}
	results := view.Page{Title: t.Title, Intro: "`trellis table " + t.Name + " --run` trains this table, and adds your figures.", Home: homePage}
	toErrors := s.errorsLinks(t)
	if toErrors == nil {
		results.Intro += " It has no page of errors, as no recorded run of it has sentences that may be quoted. `trellis errors` shows those of a model that you train."
	}
	results.Sections = []view.Section{{Views: []view.View{view.Links("See also", toErrors...), view.Links("Files", downloads(t)...), view.Table(shown)}}}
	mistakes := view.Page{
		Title: "Errors: " + t.Name, Home: homePage,
		Intro: "A few short dev sentences that each model gets wrong, with its first seed. They are picked by their length, and are no sample of its errors.",
	}
	mistakes.Sections = []view.Section{{Views: []view.View{view.Links("Results", view.Link{Text: t.Title, Target: s.tableTarget(t.Name)})}}}
	for c, column := range t.Columns {
		if repeats(t, c) {
			continue
		}
		runs := firstSeeds(shown, c)
		title := column.Name + " on " + column.CorpusName()
		if trained := withOwnCurves(runs); trained != nil {
			section := view.Section{Title: "Learning curves: " + title, Text: "The first seed of each row."}
			for some := range slices.Chunk(trained, evenShare(len(trained), curvesAChart)) {
				section.Views = append(section.Views, view.Curves(some...))
			}
			results.Sections = append(results.Sections, section)
		}
		mistakes.Sections = append(mistakes.Sections, mistakesSection(title, column.Corpus, runs))
	}
	if err := s.WritePage(ctx, t.Name, results); err != nil {
		return err
	}
	for i, file := range downloads(t) {
		err := cache.Write(filepath.Join(s.Dir, file.Target), func(w io.Writer) error { return view.WriteTable(w, shown, fileFormats[i].extension) })
		if err != nil {
			return err
		}
	}
	if toErrors == nil {
		return nil
	}
	return s.WritePage(ctx, t.Name+"-errors", mistakes)
}

// checkDownloads fails if one of a table's files is there without the page that is written before it.
// Those files have no mark that shows who wrote them.
func (s site) checkDownloads(t study.Table) error {
	if _, err := os.Stat(filepath.Join(s.Dir, s.tableTarget(t.Name))); err == nil {
		return nil
	}
	for _, file := range downloads(t) {
		path := filepath.Join(s.Dir, file.Target)
		if _, err := os.Stat(path); err == nil {
			return output.Foreign(path)
		}
	}
	return nil
}

// repeats reports whether an earlier column has the same runs, by another measure.
func repeats(t study.Table, c int) bool {
	for earlier := range c {
		if !slices.ContainsFunc(t.Rows, func(r study.Row) bool { return r.Cells[earlier].Trial != r.Cells[c].Trial }) &&
			t.Columns[earlier].CorpusName() == t.Columns[c].CorpusName() && t.Columns[earlier].Task == t.Columns[c].Task {
			return true
		}
	}
	return false
}

// evenShare is the size of the fewest equal groups, of at most limit, that hold n things.
func evenShare(n, limit int) int {
	groups := (n + limit - 1) / limit
	return (n + groups - 1) / groups
}

// firstSeeds gives a column's recorded runs, under the labels of their rows.
func firstSeeds(t result.Table, column int) (runs []result.Run) {
	for _, row := range t.Rows {
		if figure := row.Cells[column].Recorded; figure != nil {
			run := figure.Runs[0]
			run.Name = cmp.Or(row.Label, row.Name)
			runs = append(runs, run)
		}
	}
	return runs
}

// withOwnCurves leaves out the runs that only decode an earlier one's model in another way.
func withOwnCurves(runs []result.Run) (trained []result.Run) {
	for _, run := range runs {
		if len(run.Curve) > 0 && !slices.ContainsFunc(trained, func(other result.Run) bool { return slices.Equal(other.Curve, run.Curve) }) {
			trained = append(trained, run)
		}
	}
	return trained
}

func mistakesSection(title, corpusName string, runs []result.Run) view.Section {
	section := view.Section{Title: title}
	entry, open := openCorpus(corpusName)
	if !open {
		section.Text = "The licence of " + corpusName + " does not let a page quote it."
		return section
	}
	var without []string
	for _, run := range runs {
		if run.Mistakes == nil {
			without = append(without, run.Name)
		} else {
			section.Views = append(section.Views, view.Fold(fmt.Sprintf("%s (dev %s)", run.Name, run.Dev), view.Mistakes(run)))
		}
	}
	switch {
	case len(runs) == 0:
		section.Text = "No run is recorded yet."
	case section.Views != nil:
		section.Text = "Sentences from " + credit(entry) + "."
	}
	if without != nil {
		section.Views = append(section.Views, view.Text("These rows were recorded without sentences: "+strings.Join(without, "; ")+"."))
	}
	return section
}

// credit names a corpus as its licence asks of those who quote it.
func credit(e data.Entry) string {
	return fmt.Sprintf("%s (%s), under %s", e.Name, cmp.Or(e.Citation, e.Summary), e.Licence)
}

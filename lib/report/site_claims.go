package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/trellis/trellis/lib/metric"
	"github.com/trellis/trellis/lib/result"
	"github.com/trellis/trellis/lib/study"
	"github.com/trellis/trellis/lib/view"
)

// findings are what the recorded runs make of some claims.
type findings struct {
	tested   []result.Claim
	untested []string
}

func (t test) names(claim study.Claim) bool {
	return claim.Better == t.better && claim.Worse == t.worse
}

// judge adds those of a table's claims that are wanted, each with the name of its corpus.
func (f *findings) judge(t study.Table, recorded study.Figures, wanted func(study.Claim) bool) error {
	for _, claim := range t.Claims {
		if !wanted(claim) {
			continue
		}
		judged, ok, err := t.Judge(claim, recorded)
		if err != nil {
			return err
		}
		column := t.Columns[slices.IndexFunc(t.Columns, func(c study.Column) bool { return c.Name == claim.Column })]
		on := column.CorpusName()
		if column.PublishedOn != "" {
			on += ", for " + column.PublishedOn
		}
		judged.Text = fmt.Sprintf("%s (%s): %s", claim.Column, on, claim.Text)
		if ok {
			f.tested = append(f.tested, judged)
		} else {
			f.untested = append(f.untested, claim.Column+": "+claim.Text)
		}
	}
	return nil
}

// count sums up the verdicts in words.
func (f findings) count() string {
	verdicts := map[metric.Verdict]int{}
	for _, claim := range f.tested {
		verdicts[claim.Verdict]++
	}
	text := fmt.Sprintf("Of %d recorded comparisons, %d hold, the reverse holds for %d, and for %d one cannot tell.",
		len(f.tested), verdicts[metric.Holds], verdicts[metric.Reversed], verdicts[metric.CannotTell])
	if single := verdicts[metric.NoVerdict]; single > 0 {
		text += fmt.Sprintf(" The other %d have a side with one seed, and so no verdict.", single)
	}
	if len(f.untested) > 0 {
		text += fmt.Sprintf(" Another %d are planned.", len(f.untested))
	}
	return text
}

// findingsOn tests a thesis, and names the tables that did so.
func (s site) findingsOn(thesis thesis) (f findings, tables []string, err error) {
	for _, test := range thesis.tests {
		for _, t := range s.tables {
			if t.Name != test.table {
				continue
			}
			if err := f.judge(t, s.recorded, test.names); err != nil {
				return f, nil, err
			}
			if !slices.Contains(tables, t.Name) {
				tables = append(tables, t.Name)
			}
		}
	}
	return f, tables, nil
}

// claimsPage opens the site.
func (s site) claimsPage() (view.Page, error) {
	page := view.Page{Title: "What two lectures claim, and what our runs show"}
	var all findings
	for _, part := range theses {
		section := view.Section{Title: part.lecture, Text: part.about}
		for _, thesis := range part.all {
			f, tables, err := s.findingsOn(thesis)
			if err != nil {
				return page, err
			}
			all.tested = append(all.tested, f.tested...)
			all.untested = append(all.untested, f.untested...)
			section.Views = append(section.Views, view.Finding(thesis.text, thesis.evidence,
				view.Claims(f.tested, f.untested...), links("Results", strings.Join(tables, " "), s.tableTarget)))
		}
		page.Sections = append(page.Sections, section)
	}
	page.Intro = "Each claim of two lectures on neural structured prediction, in our words, with its published evidence and the gain in Trellis's own recorded runs. " + all.count()
	guide := view.Section{Views: []view.View{
		view.Links("See also", view.Link{Text: "the lessons, presets and tables, by the lectures' sections", Target: contentsPage}),
		s.manual.links(),
		view.Text("A gain is in points of the task's test score. " + metric.VerdictRule + " Nothing corrects for the number of comparisons. " +
			"“ewt, for WSJ” means that our corpus stands in for that of the published gain."),
	}}
	page.Sections = slices.Insert(page.Sections, 0, guide)
	return page, nil
}

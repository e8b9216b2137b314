package study

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/trellis/trellis/lib/result"
	"github.com/trellis/trellis/lib/view"
)

// mostCurves is as many lines as have colours of their own in a chart.
const mostCurves = 6

func (s Sample) String() string {
	if len(s.Scores) < 2 {
		return fmt.Sprintf("%.2f", s.Mean)
	}
	return fmt.Sprintf("%.2f ±%.2f", s.Mean, s.Spread)
}

func (p Point) label() string { return cmp.Or(strings.Join(p.Settings, " "), "the preset as it is") }

// Summary is the table of the points, and the choice among them.
func (s Sweep) Summary() view.View {
	var header []string
	for _, axis := range s.Axes {
		header = append(header, axis.Key)
	}
	var rows [][]string
	var others []view.View
	for _, p := range s.Points {
		if p.runs == nil {
			others = append(others, view.Text(p.label()+": "+cmp.Or(p.Error, "unfinished")))
			continue
		}
		var row []string
		for i, setting := range p.Settings {
			row = append(row, strings.TrimPrefix(setting, s.Axes[i].Key+"="))
		}
		spread := "–"
		if len(p.runs) > 1 {
			spread = fmt.Sprintf("%.2f", p.Dev.Spread)
		}
		rows = append(rows, append(row, fmt.Sprintf("%.2f", p.Dev.Mean), spread, fmt.Sprint(len(p.runs)), fmt.Sprintf("%.0f s", p.Seconds)))
	}
	if rows == nil {
		return view.Stack(others...)
	}
	table := view.Grid(append(header, "Dev "+string(s.Measure), "Spread", "Seeds", "Time"), rows)
	return view.Stack(table, view.Stack(others...), view.Text(s.choice()))
}

func (s Sweep) choice() string {
	best := s.Points[0]
	text := fmt.Sprintf("The best on dev is %s, at %s.", best.label(), best.Dev)
	switch {
	case s.unfinished():
		text += " Some points are unfinished, so nothing is chosen yet."
	case s.Test.Scores != nil:
		text += fmt.Sprintf(" Its test %s is %s.", s.Measure, s.Test)
	}
	if s.Synthetic {
		text += " " + s.Corpus + " is synthetic: its scores say nothing about real text."
	}
	return text
}

// Page charts the dev scores by point and by setting, with the learning curves of the best points.
func (s Sweep) Page() view.Page {
	page := view.Page{
		Title: "A sweep of " + s.Preset + " on " + s.Corpus,
		Intro: "At the " + string(s.Profile) + " profile. A dot is a mean dev score, and a tick is that of one run.",
	}
	if len(s.Settings) > 0 {
		page.Intro += " Every run has " + strings.Join(s.Settings, " ") + "."
	}
	var labels []string
	var scores [][]float64
	var best []result.Run
	for _, p := range s.Points {
		if p.runs != nil {
			labels, scores, best = append(labels, p.label()), append(scores, p.Dev.Scores), append(best, p.runs[0])
			best[len(best)-1].Name = p.label()
		}
	}
	title := "Dev " + string(s.Measure)
	page.Sections = []view.Section{{Title: "Points", Views: []view.View{s.Summary(), view.Means(title, labels, scores)}}}
	if best == nil {
		return page
	}
	if len(s.Axes) > 1 {
		section := view.Section{Title: "Settings", Text: "Each value of a setting, over all the values of the others."}
		for _, axis := range s.Axes {
			section.Views = append(section.Views, view.Means(title+" by "+axis.Key, axis.Values, s.byValue(axis)))
		}
		page.Sections = append(page.Sections, section)
	}
	page.Sections = append(page.Sections, view.Section{
		Title: "Learning curves", Text: "The first seed of the best points.", Views: []view.View{view.Curves(best[:min(mostCurves, len(best))]...)},
	})
	return page
}

// byValue gathers the dev scores of all runs under each value of an axis.
func (s Sweep) byValue(axis Axis) [][]float64 {
	groups := make([][]float64, len(axis.Values))
	for i, value := range axis.Values {
		for _, p := range s.Points {
			if slices.Contains(p.Settings, axis.Key+"="+value) {
				groups[i] = append(groups[i], p.Dev.Scores...)
			}
		}
	}
	return groups
}

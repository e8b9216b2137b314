package mistakes

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/trellis/trellis/lib/corpus"
	"github.com/trellis/trellis/lib/metric"
	"github.com/trellis/trellis/lib/view"
)

// Summary is each system's scores, and how many mistakes it made of each kind.
func (r *Report) Summary() view.View {
	row := func(name string, cell func(System) string) []string {
		cells := []string{name}
		for _, s := range r.Systems {
			cells = append(cells, cell(s))
		}
		return cells
	}
	rows := [][]string{
		row(fmt.Sprintf("Score (%s)", r.Systems[0].Tally.Measure), func(s System) string { return percent(s.Tally.Scores().Main(), 1) }),
		row(fmt.Sprintf("Sentences with an error, of %d", len(r.Gold)), func(s System) string {
			return strconv.Itoa(len(slices.DeleteFunc(slices.Clone(s.Mistakes), func(m []Mistake) bool { return m == nil })))
		}),
	}
	for _, kind := range r.kinds() {
		rows = append(rows, row("Errors: "+string(kind), func(s System) string { return strconv.Itoa(s.Count(kind)) }))
	}
	return view.Stack(view.Grid(append([]string{""}, r.names()...), rows), r.gain())
}

// gain says which of two systems is ahead.
func (r *Report) gain() view.View {
	if len(r.Systems) < 2 {
		return view.View{}
	}
	gain := r.Systems[0].Tally.Scores().Main() - r.Systems[1].Tally.Scores().Main()
	if gain == 0 {
		return view.Text("The two have the same score.")
	}
	better := 0
	if gain < 0 {
		better = 1
	}
	return view.Text(fmt.Sprintf("%s is ahead by %.2f. That may be the luck of its seed: trellis sweep compares models over several.", r.names()[better], math.Abs(gain)))
}

// kinds are those of which any system made a mistake.
func (r *Report) kinds() []Kind {
	return slices.DeleteFunc(slices.Clone(kinds), func(kind Kind) bool {
		return !slices.ContainsFunc(r.Systems, func(s System) bool { return s.Count(kind) > 0 })
	})
}

// Page has the summary, the confusion matrices, scores by label, length and unknown words, and every sentence with a mistake.
func (r *Report) Page() view.Page {
	labels := r.labels()
	var matrices []view.View
	for i, s := range r.Systems {
		if names, cells := s.confusion(labels); len(names) > 0 {
			matrices = append(matrices, view.Heat(r.names()[i], names, names, cells))
		}
	}
	return view.Page{
		Title: "Errors of " + strings.Join(r.names(), " and "),
		Intro: fmt.Sprintf("The task is `%s`. This page quotes the annotated sentences, so share it only as their licence allows.", r.Task),
		Sections: []view.Section{
			{Title: "Kinds of error", Views: []view.View{r.Summary()}},
			{
				Title: "Confusion",
				Text:  "A row is a gold label, and a column the label predicted in its place. The diagonal includes the errors of boundary or head alone.",
				Views: []view.View{view.Beside(matrices...)},
			},
			{Title: "By label", Views: []view.View{r.scoresBy("Label", labels, byLabel)}},
			{Title: "By length", Views: r.lengthTables()},
			{Title: "Unknown words", Views: []view.View{r.unknownWords()}},
			{Title: "Sentences", Views: []view.View{r.sentences()}},
		},
	}
}

// View is the page's sections without its header, for a notebook.
func (r *Report) View() view.View {
	var views []view.View
	for _, section := range r.Page().Sections {
		views = append(views, view.Titled(section.Title, view.Text(section.Text), view.Stack(section.Views...)))
	}
	return view.Stack(views...)
}

// sentences lists each sentence that any system gets wrong, for searching.
func (r *Report) sentences() view.View {
	names := r.names()
	filters := []view.Filter{{Name: "Kind"}, {Name: "Label", Choices: r.labels()}}
	for _, kind := range r.kinds() {
		filters[0].Choices = append(filters[0].Choices, string(kind))
	}
	if len(names) == 2 {
		filters = append(filters, view.Filter{Name: "Wrong in", Choices: []string{"only " + names[0], "only " + names[1], "both"}})
	}
	var entries []view.Entry
	for i := range r.Gold {
		if entry := r.entry(i); len(entry.Matches) > 0 {
			entries = append(entries, entry)
		}
	}
	return view.Search(filters, entries)
}

// entry draws a sentence and lists its mistakes, each of which is one way to match the filters.
func (r *Report) entry(i int) view.Entry {
	gold := r.Gold[i]
	names := r.names()
	entry := view.Entry{Text: strings.Join(gold.Words, " ")}
	if r.Task == corpus.Segment {
		entry.Text = strings.Join(gold.Words, "")
	}
	var predicted []corpus.Sentence
	var rows [][]string
	for j, s := range r.Systems {
		predicted = append(predicted, s.Predicted[i])
		wrongIn := "only " + names[j]
		if len(names) == 2 && r.Systems[1-j].Mistakes[i] != nil {
			wrongIn = "both"
		}
		for _, m := range s.Mistakes[i] {
			rows = append(rows, []string{names[j], string(m.Kind), r.describe(i, m.Gold), r.describe(i, m.Predicted)})
			for _, item := range []metric.Item{m.Gold, m.Predicted} {
				if item != (metric.Item{}) {
					entry.Matches = append(entry.Matches, []string{string(m.Kind), labelOf(item), wrongIn})
				}
			}
		}
	}
	if rows != nil {
		entry.View = view.Titled(cmp.Or(gold.Origin.String(), fmt.Sprint("Sentence ", i+1)),
			view.Against(r.Task, gold, names, predicted), view.Grid([]string{"Model", "Kind", "Gold", "Predicted"}, rows))
	}
	return entry
}

// describe writes an item of a sentence, as in "New York: LOC" or "owl: nsubj of sang".
func (r *Report) describe(sentence int, item metric.Item) string {
	if item == (metric.Item{}) {
		return "–"
	}
	words := r.Gold[sentence].Words
	text := strings.Join(r.words(sentence, item), " ")
	if item.Label != "" {
		text += ": " + item.Label
	}
	switch {
	case r.Task == corpus.SRL:
		return text + " of " + words[item.Predicate]
	case item.Head > 0:
		return text + " of " + words[item.Head-1]
	}
	return text
}

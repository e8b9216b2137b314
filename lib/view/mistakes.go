package view

import (
	"cmp"
	"slices"
	"strings"

	"github.com/trellis/trellis/lib/corpus"
	"github.com/trellis/trellis/lib/result"
)

// Mistakes shows the sentences that a run kept of those it got wrong, each with gold against predicted:
// as spans, as dependency trees or as phrase trees, by the run's task.
func Mistakes(run result.Run) View {
	if len(run.Mistakes) == 0 {
		return note("This run kept no sentences.")
	}
	views := make([]View, len(run.Mistakes))
	for i, m := range run.Mistakes {
		gold, ours := m.Gold, m.Predicted
		switch run.Task {
		case corpus.Dependency:
			views[i] = Arcs(result.Dependencies{
				Words: gold.Words, Heads: ours.Heads, Relations: scored(ours.Relations), GoldHeads: gold.Heads, GoldRelations: scored(gold.Relations),
			})
		case corpus.Constituency:
			views[i] = treeAgainstGold(ours.Tree, gold.Tree)
		default:
			views[i] = Contrasts(contrastsOf(run.Task, m))
		}
		if err := views[i].err; err != nil { // One odd sentence must not cost a whole report.
			views[i] = note("A sentence cannot be drawn: " + err.Error())
		}
	}
	return Stack(views...)
}

// Against shows one gold sentence with the answers of several models, each under its name.
func Against(task corpus.Task, gold corpus.Sentence, names []string, predicted []corpus.Sentence) View {
	if len(names) != len(predicted) {
		return failf("view.Against: there are %d names for %d answers", len(names), len(predicted))
	}
	var apart []View
	var together result.Contrast
	for i, answer := range predicted {
		m := result.Mistake{Gold: gold, Predicted: answer}
		if task == corpus.Dependency || task == corpus.Constituency || task == corpus.SRL {
			apart = append(apart, Titled(names[i], Mistakes(result.Run{Task: task, Mistakes: []result.Mistake{m}})))
			continue
		}
		own := contrastsOf(task, m)[0]
		if i == 0 {
			together = result.Contrast{Words: own.Words, Lines: own.Lines[:1]}
		}
		together.Lines = append(together.Lines, result.Reading{Name: names[i], Spans: own.Lines[1].Spans})
	}
	if apart != nil {
		return Beside(apart...)
	}
	v := contrastView(together)
	if v.err != nil {
		return note("A sentence cannot be drawn: " + v.err.Error())
	}
	return v
}

// scored gives relations without their subtypes, which LAS does not count.
func scored(relations []string) (bare []string) {
	for _, relation := range relations {
		relation, _, _ = strings.Cut(relation, ":")
		bare = append(bare, relation)
	}
	return bare
}

// contrastsOf gives one contrast, or for semantic roles one for each predicate that has a mistake.
func contrastsOf(task corpus.Task, m result.Mistake) (contrasts []result.Contrast) {
	words := m.Gold.Words
	add := func(gold, predicted []corpus.Span) {
		contrasts = append(contrasts, result.Contrast{Words: words, Lines: []result.Reading{{Name: "gold", Spans: gold}, {Name: "predicted", Spans: predicted}}})
	}
	switch task {
	case corpus.POS:
		add(wordSpans(m.Gold.POS), wordSpans(m.Predicted.POS))
	case corpus.SRL:
		for _, gold := range m.Gold.Frames {
			var predicted []corpus.Span
			if i := slices.IndexFunc(m.Predicted.Frames, func(f corpus.Frame) bool { return f.Predicate == gold.Predicate }); i >= 0 {
				predicted = m.Predicted.Frames[i].Arguments
			}
			if !slices.Equal(gold.Arguments, predicted) {
				add(gold.Arguments, predicted)
			}
		}
	case corpus.Segment:
		words = corpus.Characters(words...)
		fallthrough
	default:
		add(m.Gold.Spans(task), m.Predicted.Spans(task))
	}
	return contrasts
}

func wordSpans(tags []string) (spans []corpus.Span) {
	for i, tag := range tags {
		spans = append(spans, corpus.Span{Start: i, End: i + 1, Label: cmp.Or(tag, missing)})
	}
	return spans
}

package metric

import "github.com/trellis/trellis/lib/corpus"

// judged returns the predicted spans that partial annotation can judge. One that covers an unannotated word is left out,
// but for its annotated pieces that are gold spans: against B-PER _, the tags B-PER I-PER find the one-word span.
// So a model that agrees with every annotated tag makes no error, and the gold count is the same for all models.
func judged(gold, predicted []corpus.Span, annotated func(word int) bool) []corpus.Span {
	var spans []corpus.Span
	for _, p := range predicted {
		if allAnnotated(p, annotated) {
			spans = append(spans, p)
			continue
		}
		for _, g := range gold {
			starts := g.Start == p.Start || g.Start > p.Start && !annotated(g.Start-1)
			ends := g.End == p.End || g.End < p.End && !annotated(g.End)
			if starts && ends && g.Label == p.Label {
				spans = append(spans, g)
			}
		}
	}
	return spans
}

func allAnnotated(span corpus.Span, annotated func(word int) bool) bool {
	for word := span.Start; word < span.End; word++ {
		if !annotated(word) {
			return false
		}
	}
	return true
}

// hasRelations is false of a treebank whose arcs have no labels.
func hasRelations(sentences []corpus.Sentence) bool {
	return len(corpus.Labels(corpus.Dependency, sentences)) > 0
}

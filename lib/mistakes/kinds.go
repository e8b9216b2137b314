package mistakes

import (
	"slices"

	"github.com/trellis/trellis/lib/corpus"
	"github.com/trellis/trellis/lib/metric"
)

// A Kind is a way to be wrong.
type Kind string

// The kinds. A tag can only have the wrong type, and an arc the wrong head, type (its relation) or both.
const (
	Type            Kind = "type"              // the right words, with another label
	Boundary        Kind = "boundary"          // the right label, on words that overlap the right ones
	BoundaryAndType Kind = "boundary and type" // another label, on words that overlap the right ones
	Missed          Kind = "missed"            // a gold span with no partner
	Spurious        Kind = "spurious"          // a predicted span with no partner
	Head            Kind = "head"              // the right relation, to another head
	HeadAndType     Kind = "head and type"
)

var kinds = []Kind{Type, Boundary, BoundaryAndType, Missed, Spurious, Head, HeadAndType}

// A Mistake is a gold item and the predicted one that stands in its place. One of them is zero if it is Spurious or Missed.
type Mistake struct {
	Kind            Kind
	Gold, Predicted metric.Item
}

// pairUp gives a sentence's right items and its mistakes, in which each other item stands once.
// Partners are sought in order: equal items, those on the same words, those that overlap with the same label, and any that overlap.
// Phrases nest, so nearly all of them overlap: two are partners only if they share an end, and a label or the other end.
func pairUp(task corpus.Task, items metric.Items) (right []metric.Item, mistakes []Mistake) {
	gold := slices.Clone(items.Gold)
	predicted := slices.Clone(items.Predicted)
	pair := func(partners func(g, p metric.Item) bool) {
		gold = slices.DeleteFunc(gold, func(g metric.Item) bool {
			i := slices.IndexFunc(predicted, func(p metric.Item) bool { return g.Predicate == p.Predicate && partners(g, p) })
			if i < 0 {
				return false
			}
			if p := predicted[i]; p == g {
				right = append(right, g)
			} else {
				mistakes = append(mistakes, Mistake{Kind: kindOf(g, p), Gold: g, Predicted: p})
			}
			predicted = slices.Delete(predicted, i, i+1)
			return true
		})
	}
	pair(func(g, p metric.Item) bool { return g == p })
	pair(sameWords)
	if task == corpus.Constituency {
		pair(func(g, p metric.Item) bool { return g.Label == p.Label && (g.Start == p.Start || g.End == p.End) })
	} else {
		pair(func(g, p metric.Item) bool { return g.Label == p.Label && overlap(g, p) })
		pair(overlap)
	}
	for _, g := range gold {
		mistakes = append(mistakes, Mistake{Kind: Missed, Gold: g})
	}
	for _, p := range predicted {
		mistakes = append(mistakes, Mistake{Kind: Spurious, Predicted: p})
	}
	slices.SortStableFunc(mistakes, func(a, b Mistake) int { return a.item().Start - b.item().Start })
	return right, mistakes
}

// item is the gold item, if there is one.
func (m Mistake) item() metric.Item {
	if m.Kind == Spurious {
		return m.Predicted
	}
	return m.Gold
}

func sameWords(g, p metric.Item) bool { return g.Start == p.Start && g.End == p.End }

func overlap(g, p metric.Item) bool { return g.Start < p.End && p.Start < g.End }

// kindOf tells how two partners differ.
func kindOf(g, p metric.Item) Kind {
	switch sameLabel := g.Label == p.Label; {
	case g.Head != p.Head && sameLabel:
		return Head
	case g.Head != p.Head:
		return HeadAndType
	case sameLabel:
		return Boundary
	case sameWords(g, p):
		return Type
	}
	return BoundaryAndType
}

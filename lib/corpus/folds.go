package corpus

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
)

// Folds cuts the training set into k parts for cross-validation, and gives for each the corpus that has it as its test
// set. No document is divided. With fewer than k documents, the parts are unbroken blocks of sentences.
// A dev set that was held out goes back first, and each fold holds out its own; any other dev set serves them all.
func (c *Corpus) Folds(k int) ([]*Corpus, error) {
	all := c.beforeHoldingOut()
	if k < 2 || 2*k > len(all) {
		return nil, fmt.Errorf("%d sentences cannot make %d folds: there must be at least 2 folds, and 2 sentences for each", len(all), k)
	}
	units := documents(all)
	note := fmt.Sprintf("its %d documents are dealt into %d folds", len(units), k)
	if len(units) < k {
		note = fmt.Sprintf("it marks fewer than %d documents, so the folds are unbroken blocks of sentences", k)
		units = make([]Span, k)
		for i := range units {
			units[i] = Span{Start: i * len(all) / k, End: (i + 1) * len(all) / k}
		}
	}
	foldOf := deal(units, k)
	folds := make([]*Corpus, k)
	for i := range folds {
		fold := *c
		fold.Name = fmt.Sprintf("%s (fold %d of %d)", c.Name, i+1, k)
		fold.Train = nil
		fold.Test = nil
		for place, s := range all {
			if foldOf[place] == i {
				fold.Test = append(fold.Test, s)
			} else {
				fold.Train = append(fold.Train, s)
			}
		}
		fold.Notes = []string{note}
		if c.HeldOut != nil || len(c.Dev) == 0 {
			fold.HoldOutDev()
		}
		folds[i] = &fold
	}
	return folds, nil
}

// beforeHoldingOut is the training set, with any held-out sentences in their places.
func (c *Corpus) beforeHoldingOut() []Sentence {
	all := slices.Clone(c.Train)
	for i, place := range c.HeldOut {
		all = slices.Insert(all, min(place, len(all)), c.Dev[i])
	}
	return all
}

// deal gives each sentence its fold. The longest run goes first, and each to the fold that has the fewest sentences.
func deal(runs []Span, k int) []int {
	foldOf := make([]int, runs[len(runs)-1].End)
	sizes := make([]int, k)
	slices.SortStableFunc(runs, func(a, b Span) int { return (b.End - b.Start) - (a.End - a.Start) })
	for _, run := range runs {
		fold := slices.Index(sizes, slices.Min(sizes))
		sizes[fold] += run.End - run.Start
		for i := run.Start; i < run.End; i++ {
			foldOf[i] = fold
		}
	}
	return foldOf
}

// Share is the corpus with that share of its training sentences, above 0 and up to 1. They are a fixed random sample,
// in their own order, and a larger share has all those of a smaller.
func (c *Corpus) Share(share float64) *Corpus {
	if share >= 1 {
		return c
	}
	places := rand.New(rand.NewPCG(1, 0)).Perm(len(c.Train))
	places = places[:min(max(int(math.Round(share*float64(len(places)))), 1), len(places))]
	slices.Sort(places)
	some := *c
	some.Name = fmt.Sprintf("%s (%.4g%%)", c.Name, 100*share)
	some.Train = nil
	some.HeldOut = nil
	for _, place := range places {
		some.Train = append(some.Train, c.Train[place])
	}
	return &some
}

package metric

import (
	"fmt"
	"math"
	"slices"

	"github.com/trellis/trellis/lib/corpus"
)

// A Skipped sentence is one that EVALB leaves out of its figures.
type Skipped struct {
	Sentence int    `json:"sentence"` // from 1
	Cause    string `json:"cause"`
}

func (e *Evaluation) addTrees(p *corpus.Pair, options Options) error {
	tags := Scorer{Task: p.Task, Punctuation: options.Punctuation}.punctuation(p.Gold)
	isMark := func(_ int, leaf *corpus.Tree) bool { return slices.Contains(tags, leaf.Label) }
	results, removed, outer := make([]treeResult, len(p.Gold)), 0, 0
	countOuter := !options.ByGoldTags && !onlyGoldIsWrapped(p)
	for i, gold := range p.Gold {
		predicted := p.Predicted[i]
		want, got := bracketsOf(gold.Tree, isMark), bracketing{}
		if options.ByGoldTags {
			if predicted.Tree != nil && !slices.Equal(predicted.Words, gold.Words) {
				return fmt.Errorf("sentence %d: the gold and the prediction have different words", i+1)
			}
			results[i] = scoreTree(byGoldTags(gold.Tree, predicted.Tree, tags))
		} else {
			got = bracketsOf(predicted.Tree, isMark)
			if countOuter {
				outer += want.addOuter(p.GoldMarkup, i) + got.addOuter(p.PredictedMarkup, i)
			}
			results[i] = evalb(want, got)
		}
		results[i].length, removed = len(gold.Words), removed+len(gold.Words)-len(want.leaves)
		if results[i].status != scored {
			e.Skipped = append(e.Skipped, Skipped{i + 1, results[i].cause})
		}
	}
	if len(e.Skipped) == len(results) && len(results) > 0 {
		return fmt.Errorf("no sentence can be scored: in the first, %s", e.Skipped[0].Cause)
	}
	e.Mode, e.Scores, e.Report = "evalb", totalOf(results, math.MaxInt).Scores(F1), evalbReport(results)
	if options.ByGoldTags {
		e.Mode = "gold-tags"
	}
	e.note(!options.ByGoldTags, "scored as EVALB does with COLLINS.prm: labelled brackets, PRT as ADVP, and punctuation by each tree's own tags")
	e.note(options.ByGoldTags, "scored as in training: labelled brackets but the outer one, PRT as ADVP, punctuation by the gold tags, and no sentence skipped")
	e.setPunctuation(tags, removed)
	e.note(!options.ByGoldTags && !countOuter, "the predictions are rooted in TOP, so the gold's outer bracket is read as TOP too, where EVALB would count it as missed")
	e.note(outer > 0, "outer brackets not labelled TOP, which EVALB counts as phrases and --by-gold-tags does not: %d", outer)
	for _, skipped := range e.Skipped {
		e.note(true, "sentence %d is skipped: %s", skipped.Sentence, skipped.Cause)
	}
	e.note(e.Skipped != nil, "the figures leave out %d of %d sentences; --by-gold-tags skips none", len(e.Skipped), len(results))
	return nil
}

// onlyGoldIsWrapped reports whether two files differ in convention: every gold tree, of two or more, has an outer
// bracket that is not TOP, and no predicted tree has.
func onlyGoldIsWrapped(p *corpus.Pair) bool {
	wrapped := func(m corpus.Markup) bool { return m.Outer != "" }
	bare := func(m corpus.Markup) bool { return m.Outer == "" }
	for i, m := range p.PredictedMarkup {
		if wrapped(m) && p.Predicted[i].Tree != nil {
			return false
		}
	}
	return len(p.GoldMarkup) > 1 && !slices.ContainsFunc(p.GoldMarkup, bare)
}

// addOuter adds sentence i's outer bracket as a phrase, unless it is TOP, and returns how many it added.
func (b *bracketing) addOuter(markup []corpus.Markup, i int) int {
	before := len(b.phrases)
	if markup != nil && markup[i].Outer != "" {
		b.add(0, markup[i].Outer)
	}
	return len(b.phrases) - before
}

package metric

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/trellis/trellis/lib/corpus"
)

// Punctuation says what a score leaves out.
type Punctuation struct {
	Tags    []string `json:"tags"`
	Removed int      `json:"removed"` // gold words
}

// A Skipped sentence is one that EVALB leaves out of its figures.
type Skipped struct {
	Sentence int    `json:"sentence"` // from 1
	Cause    string `json:"cause"`
}

func (e *Evaluation) addArcs(p *corpus.Pair, options Options) error {
	if options.SkipPunctuation {
		return e.addArcsWithoutPunctuation(p, Scorer{p.Task, options.Punctuation, true})
	}
	for _, s := range slices.Concat(p.Gold, p.Predicted) {
		if len(s.Heads) != len(s.Words) || slices.ContainsFunc(s.Heads, func(head int) bool { return head < 0 || head > len(s.Words) }) {
			return fmt.Errorf("the sentence %.40q lacks a head among its words for each word", strings.Join(s.Words, " "))
		}
	}
	rows := conll18(newTreebank(p.Gold, p.GoldMarkup), newTreebank(p.Predicted, p.PredictedMarkup))
	e.Mode, e.Report, e.Metrics = "conll18", conll18Report(rows, options.Counts), map[string]Scores{}
	for _, row := range rows {
		scores := row.Scores(F1)
		scores.F1 = row.f1()
		e.Metrics[strings.ToLower(row.name)] = scores
	}
	e.Scores = Scores{Measure: LAS, UAS: e.Metrics["uas"].F1, LAS: e.Metrics["las"].F1}
	e.note(true, "punctuation counts, and subtypes of relations do not")
	e.note(e.Metrics["words"].F1 < 100, "the files have different words, which are aligned by their characters: UAS and LAS are F1 scores")
	faulty := len(slices.DeleteFunc(slices.Clone(p.Predicted), func(s corpus.Sentence) bool { return isTree(s.Heads) }))
	e.note(faulty > 0, "predicted sentences that are not a tree with one root, which the official scorer refuses: %d", faulty)
	return nil
}

// isTree reports whether one word is the root's child and all reach it.
func isTree(heads []int) bool {
	walk, roots := make([]int, len(heads)+1), 0 // the word from which each was first reached
	for start := 1; start <= len(heads); start++ {
		at := start
		for at != 0 && walk[at] == 0 {
			walk[at], at = start, heads[at-1]
		}
		if walk[at] == start {
			return false
		}
		if heads[start-1] == 0 {
			roots++
		}
	}
	return roots == 1
}

func (e *Evaluation) addArcsWithoutPunctuation(p *corpus.Pair, scorer Scorer) error {
	if !slices.EqualFunc(p.Gold, p.Predicted, func(g, p corpus.Sentence) bool { return slices.Equal(g.Words, p.Words) }) {
		return errors.New("scoring without punctuation needs the same words in both files")
	}
	tally, err := scorer.Compare(p.Gold, p.Predicted)
	e.Mode, e.Scores = "no-punctuation", tally.Scores()
	e.setPunctuation(scorer.punctuation(p.Gold), e.Tokens-tally.Total().Gold)
	e.note(slices.ContainsFunc(p.Gold, isUntagged), "where the gold has no tags, words made of punctuation marks are left out")
	e.note(true, "subtypes of relations do not count")
	e.Report = fmt.Sprintf("%s without punctuation, on %d sentences, %d tokens (%d removed)\n", e.Scores, e.Sentences, tally.Total().Gold, e.Punctuation.Removed)
	return err
}

func (e *Evaluation) setPunctuation(tags []string, removed int) {
	e.Punctuation = &Punctuation{Tags: tags, Removed: removed}
	e.note(true, "punctuation is left out: %d of %d gold words, with the tags %s", removed, e.Tokens, cmp.Or(strings.Join(tags, " "), "(none)"))
	e.note(removed == 0, "no word was left out as punctuation: if the gold has some, name its tags with --punctuation")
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

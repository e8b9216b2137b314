package metric

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/trellis/trellis/lib/corpus"
)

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
	e.setPunctuation(scorer.punctuation(p.Gold), e.Tokens-e.Unannotated-tally.Total().Gold)
	e.note(slices.ContainsFunc(p.Gold, isUntagged), "where the gold has no tags, words made of punctuation marks are left out")
	e.note(true, "subtypes of relations do not count")
	e.Report = fmt.Sprintf("%s without punctuation, on %d sentences, %d tokens (%d removed)\n", e.Scores, e.Sentences, tally.Total().Gold, e.Punctuation.Removed)
	return err
}

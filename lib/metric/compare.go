package metric

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/trellis/trellis/lib/corpus"
)

// A Scorer is a task and the choices that its score leaves open.
type Scorer struct {
	Task            corpus.Task
	Punctuation     []string // the gold tags that mark it; nil means those that [corpus.PunctuationTags] finds in the gold
	SkipPunctuation bool     // for Dependency, leave those words out; Constituency always does
}

// Compare is [Scorer.Compare] with the task's defaults.
func Compare(task corpus.Task, gold, predicted []corpus.Sentence) (Tally, error) {
	return Scorer{Task: task}.Compare(gold, predicted)
}

// Compare counts, sentence by sentence, how far predicted agrees with gold.
//
//   - POS: words with the right tag.
//   - Chunk and NER: spans with the right ends and label, as conlleval counts them.
//   - Segment: words with the right ends. Both sides must have the same characters.
//   - SRL: arguments, as the CoNLL-2005 scorer counts them.
//   - Dependency: words with the right head and relation, whatever its subtype. A word is punctuation by its gold
//     POS or XPOS or, in a sentence without tags, if it is all marks.
//   - Constituency: labelled phrases but TOP, as a multiset and with PRT as ADVP, as EVALB counts them. Unlike EVALB,
//     it deletes punctuation from both trees by the gold leaves' tags and skips no sentence: a nil tree misses every phrase.
//
// A word that the gold leaves unannotated is not counted, nor is a predicted span that covers one, except where
// what is annotated of it is a gold span. If the gold has no relations at all, every word counts.
//
// Sentences that do not pair up, or lack the task's layer, are an error.
func (s Scorer) Compare(gold, predicted []corpus.Sentence) (Tally, error) {
	task := s.Task
	tally := Tally{Measure: F1, Sentences: make([]Counts, len(gold))}
	switch task {
	case corpus.POS:
		tally.Measure = Accuracy
	case corpus.Dependency:
		tally.Measure = LAS
	case corpus.Chunk, corpus.NER, corpus.Segment, corpus.SRL, corpus.Constituency:
	default:
		return Tally{}, fmt.Errorf("there is no scorer for the task %q", task)
	}
	if err := checkPairs(task, gold, predicted); err != nil {
		return Tally{}, err
	}
	punctuation := s.punctuation(gold)
	labelled := task == corpus.Dependency && hasRelations(gold)
	for i, g := range gold {
		p, counts := predicted[i], &tally.Sentences[i]
		switch task {
		case corpus.POS:
			correct, annotated := agreements(g.POS, p.POS)
			*counts = Counts{Correct: correct, Gold: annotated, Predicted: annotated}
		case corpus.Dependency:
			*counts = compareArcs(g, p, func(i int) bool {
				return labelled && !g.Annotated(task, i) || s.SkipPunctuation && isPunctuation(g, i, punctuation)
			})
		case corpus.Constituency:
			want, got := byGoldTags(g.Tree, p.Tree, punctuation)
			*counts = matchPhrases(want.phrases, got.phrases)
		case corpus.SRL:
			var report SRLReport
			report.add(g, p)
			*counts = report.Overall
		default:
			annotated := func(word int) bool { return g.Annotated(task, word) }
			spans := g.Spans(task)
			*counts = match(spans, judged(spans, p.Spans(task), annotated))
		}
	}
	return tally, nil
}

// punctuation returns the tags that the score leaves out.
func (s Scorer) punctuation(gold []corpus.Sentence) []string {
	if s.Punctuation == nil && (s.Task == corpus.Constituency || s.SkipPunctuation) {
		return corpus.PunctuationTags(s.Task, gold)
	}
	return s.Punctuation
}

func isUntagged(s corpus.Sentence) bool { return s.POS == nil && s.XPOS == nil }

func isPunctuation(s corpus.Sentence, i int, tags []string) bool {
	if isUntagged(s) {
		return strings.TrimFunc(s.Words[i], func(r rune) bool { return unicode.IsPunct(r) || r == '`' }) == ""
	}
	return i < len(s.POS) && slices.Contains(tags, s.POS[i]) || i < len(s.XPOS) && slices.Contains(tags, s.XPOS[i])
}

func checkPairs(task corpus.Task, gold, predicted []corpus.Sentence) error {
	if len(gold) != len(predicted) {
		return fmt.Errorf("the gold has %d sentences but the prediction has %d", len(gold), len(predicted))
	}
	for i := range gold {
		if err := checkPair(task, gold[i], predicted[i]); err != nil {
			return fmt.Errorf("sentence %d: %w", i+1, err)
		}
	}
	return nil
}

func checkPair(task corpus.Task, gold, predicted corpus.Sentence) error {
	n := len(gold.Words)
	switch {
	case task == corpus.Segment:
		if !slices.Equal(corpus.Characters(gold.Words...), corpus.Characters(predicted.Words...)) {
			return errors.New("the gold and the prediction have different characters")
		}
	case len(predicted.Words) != n:
		return fmt.Errorf("the gold has %d words but the prediction has %d", n, len(predicted.Words))
	case n == 0:
	case !gold.Has(task):
		return fmt.Errorf("the gold has no %s annotation", task)
	case task == corpus.POS && (len(gold.POS) != n || len(predicted.POS) != n):
		return fmt.Errorf("%d words, but %d gold and %d predicted tags", n, len(gold.POS), len(predicted.POS))
	case task == corpus.Dependency && (len(gold.Heads) != n || len(predicted.Heads) != n):
		return fmt.Errorf("%d words, but %d gold and %d predicted heads", n, len(gold.Heads), len(predicted.Heads))
	case task == corpus.Constituency && predicted.Tree != nil && len(predicted.Tree.Leaves()) != len(gold.Tree.Leaves()):
		return fmt.Errorf("the gold tree has %d leaves but the predicted one has %d", len(gold.Tree.Leaves()), len(predicted.Tree.Leaves()))
	}
	return nil
}

// agreements counts the words that have a gold tag, and those of them whose predicted tag is the same.
func agreements(gold, predicted []string) (correct, annotated int) {
	for i, tag := range gold {
		if tag == corpus.Unannotated {
			continue
		}
		annotated++
		if tag == predicted[i] {
			correct++
		}
	}
	return correct, annotated
}

// match compares two sets.
func match[T comparable](gold, predicted []T) Counts {
	counts := Counts{Gold: len(gold), Predicted: len(predicted)}
	for _, item := range gold {
		if slices.Contains(predicted, item) {
			counts.Correct++
		}
	}
	return counts
}

// matchByLabel compares two sets, adding to each label's counts.
func matchByLabel[T comparable](labels map[string]Counts, gold, predicted []T, label func(T) string) {
	for _, item := range gold {
		counts := labels[label(item)]
		counts.Gold++
		if slices.Contains(predicted, item) {
			counts.Correct++
		}
		labels[label(item)] = counts
	}
	for _, item := range predicted {
		counts := labels[label(item)]
		counts.Predicted++
		labels[label(item)] = counts
	}
}

func compareArcs(gold, predicted corpus.Sentence, skip func(word int) bool) Counts {
	var counts Counts
	for i := range gold.Words {
		if skip(i) || gold.Heads[i] == corpus.UnknownHead {
			continue
		}
		counts.Gold++
		counts.Predicted++
		if gold.Heads[i] == predicted.Heads[i] {
			counts.Attached++
			if relation(gold, i) == relation(predicted, i) {
				counts.Correct++
			}
		}
	}
	return counts
}

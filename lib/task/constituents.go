package task

import (
	"errors"
	"fmt"
	"slices"

	"github.com/trellis/trellis/lib/corpus"
	"github.com/trellis/trellis/lib/metric"
	"github.com/trellis/trellis/lib/result"
)

// Constituents is the task of giving a sentence a tree of phrases.
type Constituents struct {
	Whole
	Punctuation []string // the tags that scores leave out
}

// Join adds the tags at the tree's leaves, and the tree in brackets.
func (Constituents) Join(s corpus.Sentence, answers []result.Analysis) result.Analysis {
	a := answers[0]
	if a.Tree != nil {
		a.POS = s.POS
		a.Brackets = a.Tree.String()
	}
	return a
}

// Fill writes the tree, and the tags at its leaves as POS. A sentence without words gets no tree.
func (Constituents) Fill(s *corpus.Sentence, a result.Analysis) {
	s.Tree = a.Tree
	s.POS = a.POS
}

// Compare scores brackets as EVALB does.
func (c Constituents) Compare(gold, predicted []corpus.Sentence) (metric.Tally, error) {
	return metric.Scorer{Task: corpus.Constituency, Punctuation: c.Punctuation}.Compare(gold, predicted)
}

// Attachment is the unlabelled attachment score, without punctuation, when [Heads] converts the trees of both sides.
func (c Constituents) Attachment(gold, predicted []corpus.Sentence) (float64, error) {
	gold = slices.Clone(gold)
	predicted = slices.Clone(predicted)
	for i, s := range gold {
		gold[i].Heads = Heads(s.Tree)
		predicted[i].Heads = Heads(predicted[i].Tree)
		if s.Tree != nil {
			gold[i].POS = LeafTags(s.Tree)
		}
	}
	tally, err := metric.Scorer{Task: corpus.Dependency, Punctuation: c.Punctuation, SkipPunctuation: true}.Compare(gold, predicted)
	return tally.Scores().UAS, err
}

// Treebank copies the training sentences with only their words, their trees, and the tags of the trees' leaves.
func Treebank(training []corpus.Sentence) ([]corpus.Sentence, error) {
	sentences := make([]corpus.Sentence, len(training))
	hasPhrase := false
	for i, s := range training {
		if len(s.Words) == 0 {
			continue
		}
		if s.Tree == nil {
			return nil, fmt.Errorf("training %s has no tree", Locate(s, i))
		}
		sentences[i] = corpus.Sentence{Words: s.Words, Tree: s.Tree, POS: LeafTags(s.Tree), Origin: s.Origin}
		if leaves := len(sentences[i].POS); leaves != len(s.Words) {
			return nil, fmt.Errorf("training %s has %d words, but its tree has %d", Locate(s, i), len(s.Words), leaves)
		}
		hasPhrase = hasPhrase || len(Phrases(s.Tree)) > 0
	}
	if !hasPhrase {
		return nil, errors.New("the training set has no phrase to learn from")
	}
	return sentences, nil
}

// LeafTags lists the tags of a tree's words.
func LeafTags(tree *corpus.Tree) (tags []string) {
	for _, leaf := range tree.Leaves() {
		tags = append(tags, leaf.Label)
	}
	return tags
}

package input

import (
	"fmt"
	"maps"
	"slices"
	"sync/atomic"

	"github.com/trellis/trellis/lib/corpus"
	"github.com/trellis/trellis/lib/nn"
	"github.com/trellis/trellis/lib/structure"
)

// Tags says which parts of speech a parser reads.
type Tags string

// The sources of tags.
const (
	PredictedTags Tags = "predicted" // those of its own tagger, whatever the input has
	GoldTags      Tags = "gold"      // those of the input, and its tagger's where the input has none
	NoTags        Tags = "none"
)

// A Tagger is the part-of-speech tagger that a parser carries: an averaged perceptron for each of POS and XPOS that
// the treebank has. It is saved with the parser's network.
type Tagger struct {
	source  Tags
	layers  []layer
	guessed atomic.Int64 // sentences that lacked gold tags
	strange atomic.Int64 // sentences most of whose gold tags are unknown
}

type layer struct {
	name string
	of   func(s *corpus.Sentence) *[]string
	tags *nn.Vocabulary
	perceptron
}

const (
	folds = 4
	noTag = "_"
)

// NewTagger declares and trains a tagger, and gives copies of the training sentences with the tags that the parser is to
// learn from. Predicted tags are jackknifed: each quarter is tagged by a model of the other three, so that the parser
// meets about as many errors as it will in use. A reopened network needs no sentences.
func NewTagger(n *nn.Network, source Tags, training []corpus.Sentence) (*Tagger, []corpus.Sentence) {
	t, tagged := &Tagger{source: source}, slices.Clone(training)
	sentences := make([]clues, len(training))
	for i, s := range training {
		sentences[i] = cluesOf(s.Words)
	}
	for _, l := range []layer{
		{name: "pos", of: func(s *corpus.Sentence) *[]string { return &s.POS }},
		{name: "xpos", of: func(s *corpus.Sentence) *[]string { return &s.XPOS }},
	} {
		l.tags = n.Vocabulary("tagger."+l.name, func() []string { return l.complete(tagged) })
		if l.perceptron.tags = len(l.tags.Symbols()); l.perceptron.tags > 0 {
			l.weights = n.Constants("tagger."+l.name, func() []float32 { return l.train(sentences, tagged, source == PredictedTags) })
			t.layers = append(t.layers, l)
		}
	}
	return t, tagged
}

// complete lists the layer's tags. If only some sentences have the layer, it gives the others "_".
func (l layer) complete(sentences []corpus.Sentence) []string {
	if !slices.ContainsFunc(sentences, func(s corpus.Sentence) bool { return len(*l.of(&s)) > 0 }) {
		return nil
	}
	seen := map[string]bool{}
	for i := range sentences {
		tags := l.of(&sentences[i])
		if len(*tags) != len(sentences[i].Words) {
			*tags = slices.Repeat([]string{noTag}, len(sentences[i].Words))
		}
		for _, tag := range *tags {
			seen[tag] = true
		}
	}
	return slices.Sorted(maps.Keys(seen))
}

// train gives the weights for all the sentences. With jackknife, it also replaces their tags.
func (l layer) train(sentences []clues, tagged []corpus.Sentence, jackknife bool) (weights []float32) {
	gold := make([][]int, len(tagged))
	for i := range tagged {
		for _, tag := range *l.of(&tagged[i]) {
			gold[i] = append(gold[i], int(l.tags.Number(tag)))
		}
	}
	models := 1
	if jackknife && len(tagged) >= folds {
		models += folds
	}
	// Model 0 holds nothing out. A fold is a run of sentences, so that a document's rare words are new to its tagger.
	_ = structure.Batch(models, func(model int) error {
		var kept, held []int
		for i := range tagged {
			if 1+i*folds/len(tagged) == model {
				held = append(held, i)
			} else {
				kept = append(kept, i)
			}
		}
		p := trainPerceptron(l.perceptron.tags, sentences, gold, kept)
		for _, i := range held {
			*l.of(&tagged[i]) = l.names(p.run(sentences[i], nil))
		}
		if model == 0 {
			weights = p.weights
		}
		return nil
	})
	return weights
}

func (l layer) names(tags []int) []string {
	named := make([]string, len(tags))
	for i, tag := range tags {
		named[i] = l.tags.Symbols()[tag]
	}
	return named
}

// Embeddings describes an embedding of each layer of tags, of that size in all. There are none with NoTags.
func (t *Tagger) Embeddings(size int) (all []nn.Embedding) {
	if t.source == NoTags || size == 0 {
		return nil
	}
	for _, l := range t.layers {
		all = append(all, nn.Embedding{Name: "tag." + l.name, Size: max(size/len(t.layers), 1), Rare: 0.5, Symbols: func(e nn.Example) []string { return *l.of(e.Sentence) }})
	}
	return all
}

// Tag gives copies of the sentences with every layer of tags that the treebank had. With GoldTags it keeps their own.
func (t *Tagger) Tag(sentences []corpus.Sentence) []corpus.Sentence {
	tagged := slices.Clone(sentences)
	_ = structure.Batch(len(tagged), func(i int) error {
		s := &tagged[i]
		var own clues
		strange := false
		for _, l := range t.layers {
			if tags := *l.of(s); t.source == GoldTags && len(tags) == len(s.Words) {
				unknown := len(slices.DeleteFunc(slices.Clone(tags), func(tag string) bool { return l.tags.Number(tag) >= 0 }))
				strange = strange || 2*unknown > len(tags)
				continue
			}
			if own == nil {
				own = cluesOf(s.Words)
			}
			*l.of(s) = l.names(l.run(own, nil))
		}
		if t.source == GoldTags && own != nil {
			t.guessed.Add(1)
		}
		if strange {
			t.strange.Add(1)
		}
		return nil
	})
	return tagged
}

// Notes count the sentences so far that lacked the gold tags that the parser reads, or had them in another tag set.
func (t *Tagger) Notes() (notes []string) {
	if n := t.guessed.Load(); n > 0 {
		notes = append(notes, fmt.Sprintf("sentences without the gold tags that the model was trained on, which its tagger predicted instead: %d", n))
	}
	if n := t.strange.Load(); n > 0 {
		notes = append(notes, fmt.Sprintf("sentences most of whose tags the training set lacked: %d", n))
	}
	return notes
}

// Describe says, for a run's notes, which tags the parser reads and how many of the dev set's are right.
func (t *Tagger) Describe(dev []corpus.Sentence) string {
	switch {
	case t.source == NoTags || len(t.layers) == 0:
		return "It reads no part-of-speech tags."
	case t.source == GoldTags:
		return "It reads gold part-of-speech tags."
	}
	right, words := 0, 0
	for i, s := range t.Tag(dev) {
		for j, tag := range *t.layers[0].of(&dev[i]) {
			if words++; tag == (*t.layers[0].of(&s))[j] {
				right++
			}
		}
	}
	return fmt.Sprintf("It reads the tags of an averaged perceptron, jackknifed in training; %.2f%% of the dev set's are right.", 100*float64(right)/float64(max(words, 1)))
}

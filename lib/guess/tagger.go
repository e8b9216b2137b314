// Package guess supplies what models read and plain text lacks: parts of speech, and which words are predicates.
// Its small models train in seconds, and are saved with the model that needs them.
package guess

import (
	"fmt"
	"slices"
	"sync/atomic"

	"github.com/trellis/trellis/lib/corpus"
	"github.com/trellis/trellis/lib/model"
	"github.com/trellis/trellis/lib/nn"
	"github.com/trellis/trellis/lib/structure"
	"github.com/trellis/trellis/lib/task"
)

// Tags says which parts of speech a parser reads.
type Tags string

// The sources of tags.
const (
	PredictedTags Tags = "predicted" // those of its own tagger, whatever the input has
	GoldTags      Tags = "gold"      // those of the input, and its tagger's where the input has none
	NoTags        Tags = "none"
)

// A tagger is the part-of-speech tagger that a parser carries: an averaged perceptron for each of POS and XPOS that
// the treebank has.
type tagger struct {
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

const folds = 4

// ForParser gives the model being built a tagger, and gives copies of the training sentences with the tags that it is to
// learn from. Predicted tags are jackknifed: each quarter is tagged by a model of the other three, so that the parser
// meets about as many errors as it will in use.
func ForParser(b *model.Builder, source Tags, training []corpus.Sentence) []corpus.Sentence {
	t := &tagger{source: source}
	tagged := slices.Clone(training)
	for _, l := range []layer{
		{name: "pos", of: func(s *corpus.Sentence) *[]string { return &s.POS }},
		{name: "xpos", of: func(s *corpus.Sentence) *[]string { return &s.XPOS }},
	} {
		l.tags = b.Vocabulary("tagger."+l.name, func() []string { return l.tagSet(tagged) })
		l.perceptron.tags = len(l.tags.Symbols())
		if l.perceptron.tags == 0 {
			continue
		}
		l.weights = b.Constants("tagger."+l.name, func() []float32 { return l.train(tagged, source == PredictedTags) })
		t.layers = append(t.layers, l)
		if source != NoTags {
			b.TagSets = append(b.TagSets, model.TagSet{Name: l.name, Of: func(e nn.Example) []string { return *l.of(e.Sentence) }})
		}
	}
	if b.Extending() { // The saved tagger stays as it is. It has not seen these sentences, so it needs no jackknife.
		saved := &tagger{source: source, layers: t.layers}
		for i := range tagged {
			b.Check(saved.Annotate(&tagged[i]))
		}
	}
	b.Annotate(t)
	if source == GoldTags {
		b.TrustsTags()
	}
	if b.Corpus != nil {
		b.Note(t.describe(b.Corpus.Dev))
	}
	return tagged
}

// tagSet lists the layer's tags. It is empty if no sentence has the layer.
func (l layer) tagSet(sentences []corpus.Sentence) []string {
	var all []string
	for _, s := range sentences {
		all = append(all, *l.of(&s)...)
	}
	if tags := task.Distinct(all); len(tags) > 0 {
		return tags
	}
	return all[:min(len(all), 1)] // No word is annotated, so there is no other tag to give.
}

// train gives the weights for all the sentences, and fills in the tags that they lack. With jackknife, it replaces them all.
func (l layer) train(tagged []corpus.Sentence, jackknife bool) (weights []float32) {
	features := make([]wordFeatures, len(tagged))
	gold := make([][]int, len(tagged))
	for i := range tagged {
		features[i] = featuresOf(tagged[i].Words)
		for _, tag := range fill(*l.of(&tagged[i]), slices.Repeat([]string{corpus.Unannotated}, len(features[i]))) {
			gold[i] = append(gold[i], int(l.tags.Number(tag)))
		}
	}
	models := 1
	if jackknife && len(tagged) >= folds {
		models += folds
	}
	// Model 0 holds nothing out. A fold is a run of sentences, so that a document's rare words are new to its tagger.
	_ = structure.Batch(models, func(fold int) error {
		var kept, held []int
		for i := range tagged {
			if 1+i*folds/len(tagged) == fold {
				held = append(held, i)
			} else {
				kept = append(kept, i)
			}
		}
		p := trainPerceptron(l.perceptron.tags, features, gold, kept)
		for _, i := range held {
			*l.of(&tagged[i]) = task.Names(l.tags.Symbols(), p.run(features[i], nil))
		}
		if fold == 0 {
			weights = p.weights
		}
		return nil
	})
	l.weights = weights
	for i := range tagged {
		if tags := l.of(&tagged[i]); !isWhole(*tags, tagged[i].Words) {
			*tags = fill(*tags, l.guess(features[i]))
		}
	}
	return weights
}

func (l layer) guess(features wordFeatures) []string {
	return task.Names(l.tags.Symbols(), l.run(features, nil))
}

// isWhole reports whether every word has a tag.
func isWhole(tags, words []string) bool {
	return len(tags) == len(words) && !slices.Contains(tags, corpus.Unannotated)
}

// fill writes the given tags over the guessed ones, and returns those.
func fill(given, guessed []string) []string {
	for i, tag := range given {
		if len(given) == len(guessed) && tag != corpus.Unannotated {
			guessed[i] = tag
		}
	}
	return guessed
}

// Annotate gives a sentence every layer of tags that the treebank had. With GoldTags it keeps the sentence's own.
func (t *tagger) Annotate(s *corpus.Sentence) error {
	var features wordFeatures
	strange := false
	for _, l := range t.layers {
		var given []string
		if t.source == GoldTags {
			given = *l.of(s)
		}
		if t.source == GoldTags && isWhole(given, s.Words) {
			unknown := slices.DeleteFunc(slices.Clone(given), func(tag string) bool { return l.tags.Number(tag) >= 0 })
			strange = strange || 2*len(unknown) > len(given)
			continue
		}
		if features == nil {
			features = featuresOf(s.Words)
		}
		*l.of(s) = fill(given, l.guess(features))
	}
	if t.source == GoldTags && features != nil {
		t.guessed.Add(1)
	}
	if strange {
		t.strange.Add(1)
	}
	return nil
}

func (t *tagger) Notes() []string {
	return slices.Concat(
		counted(&t.guessed, "without the gold tags that the model was trained on, which its tagger predicted instead"),
		counted(&t.strange, "most of whose tags the training set lacked"),
	)
}

// counted is a note on a number of sentences, unless that is 0.
func counted(sentences *atomic.Int64, what string) []string {
	if sentences.Load() == 0 {
		return nil
	}
	return []string{fmt.Sprintf("sentences %s: %d", what, sentences.Load())}
}

// describe says, for a run's notes, which tags the parser reads and how many of the dev set's are right.
func (t *tagger) describe(dev []corpus.Sentence) string {
	switch {
	case t.source == NoTags || len(t.layers) == 0:
		return "It reads no part-of-speech tags."
	case t.source == GoldTags:
		return "It reads gold part-of-speech tags."
	}
	l := t.layers[0]
	var right, words int
	for _, s := range dev {
		guessed := l.guess(featuresOf(s.Words))
		for i, tag := range *l.of(&s) {
			if tag != corpus.Unannotated {
				words++
			}
			if i < len(guessed) && tag == guessed[i] {
				right++
			}
		}
	}
	return fmt.Sprintf("It reads the tags of an averaged perceptron, jackknifed in training; %.2f%% of the dev set's are right.", 100*float64(right)/float64(max(words, 1)))
}

package head

import (
	"math"
	"slices"

	"github.com/trellis/trellis/lib/corpus"
	"github.com/trellis/trellis/lib/encoder"
	"github.com/trellis/trellis/lib/model"
	"github.com/trellis/trellis/lib/nn"
	"github.com/trellis/trellis/lib/scorer"
	"github.com/trellis/trellis/lib/task"
	"github.com/trellis/trellis/lib/train"
)

// A tagging is what the heads that tag words have in common.
type tagging struct {
	task task.Tagging
	tags []string

	inherited []string // the tags, without those that fine-tuning has added

	// For each training example:
	examples []nn.Example
	gold     [][]string
	numbers  [][]int // of those tags in the tag set, or unannotated
}

// unannotated is the number of the tag of a word that has none.
const unannotated = -1

// mostTags bounds the moves of a chain, which are its square.
const mostTags = 4001

// learnTags gives the model its task, and declares the tag set.
func learnTags(b *model.Builder, scheme corpus.Scheme, loss model.Loss) tagging {
	var t tagging
	var err error
	t.task, err = task.NewTagging(b.Layer, scheme)
	b.Check(err)
	b.Learn(t.task, b.Training())
	t.examples = b.Examples
	for _, s := range b.Training() {
		if len(s.Words) > 0 {
			t.gold = append(t.gold, t.task.Gold(s)...)
		}
	}
	vocabulary := b.OpenVocabulary("tags", func() []string { return t.task.TagSet(append(slices.Clip(t.gold), t.task.Offered(b.Training()))) })
	t.tags = vocabulary.Symbols()
	t.inherited = vocabulary.Inherited()
	switch {
	case b.Extending() && len(t.tags) != len(t.task.TagSet([][]string{t.tags})):
		b.Refuse("the saved model has tags of another scheme than %s", scheme)
	case len(t.tags) == 0:
		b.Refuse("no word of the training set has a tag")
	case len(t.tags) > mostTags:
		b.Refuse("the labels make %d tags in the scheme %s, and the limit is %d: merge rare labels, or set scheme=iob2", len(t.tags), scheme, mostTags)
	}
	t.numbers = make([][]int, len(t.gold))
	for i, tags := range t.gold {
		for _, tag := range tags {
			t.numbers[i] = append(t.numbers[i], int(vocabulary.Number(tag)))
		}
	}
	if !model.Normalises(loss) {
		b.WithoutProbabilities()
	}
	return t
}

// isPartial reports whether a training example has a word that is not annotated.
func (t tagging) isPartial(place train.Place) bool {
	return slices.Contains(t.numbers[place.Example], unannotated)
}

// feedGold gives an input each word's gold tag.
func (t tagging) feedGold(b *nn.Batch, input *nn.Input) {
	b.PerWord(input, func(place train.Place, word int) int { return t.numbers[place.Example][word] })
}

// allowed gives the test of whether a word may have a tag, by a sentence's gold tags and its choices.
func (t tagging) allowed(s *corpus.Sentence, gold []string) func(word, tag int) bool {
	return func(word, tag int) bool {
		return t.task.Agrees(gold, word, t.tags[tag]) && (gold[word] != corpus.Unannotated || t.task.Offers(s, word, t.tags[tag]))
	}
}

// allowedIn is allowed for a training example.
func (t tagging) allowedIn(example int) func(word, tag int) bool {
	return t.allowed(t.examples[example].Sentence, t.gold[example])
}

// mayKeep tells the model that it can keep given tags, unless the task's annotation is never partial.
func (t tagging) mayKeep(b *model.Builder) {
	if b.Layer != corpus.Segment && b.Layer != corpus.SRL {
		b.Keeps()
	}
}

// eachRuledOut visits the tags that the words of a training example cannot have.
func (t tagging) eachRuledOut(example int, visit func(word, tag int)) {
	allowed := t.allowedIn(example)
	for word := range t.gold[example] {
		for tag := range t.tags {
			if !allowed(word, tag) {
				visit(word, tag)
			}
		}
	}
}

// feedMask gives an input -Inf at each tag that the annotation rules out, [steps, lanes, tags].
func (t tagging) feedMask(b *nn.Batch, input *nn.Input) {
	mask := make([]float32, b.Cells()*len(t.tags))
	for _, place := range b.Places {
		t.eachRuledOut(place.Example, func(word, tag int) { mask[b.Cell(place, word)*len(t.tags)+tag] = float32(math.Inf(-1)) })
	}
	b.Floats(input, mask, b.Steps, b.Lanes, len(t.tags))
}

// sparseOrPlain is the least encoder of a head that may have templates.
func sparseOrPlain(sparse scorer.Sparse) (reads bool, least model.Encoder) {
	if len(sparse.Templates) > 0 {
		return true, nil
	}
	return true, encoder.Plain()
}

// loadFeatures loads the templates, and refuses a head that then has nothing to score with.
func loadFeatures(b *model.Builder, encoder model.Encoder, sparse scorer.Sparse, vectors scorer.PhraseVectors, linking bool) *scorer.Features {
	features := sparse.Load(b, vectors, linking)
	if encoder == nil && !features.Any() {
		b.Refuse("there is no encoder, and no template that applies, so nothing scores the tags")
	}
	return features
}

package tagger

import (
	"github.com/trellis/trellis/lib/feature"
	"github.com/trellis/trellis/lib/nn"
)

// A stack scores a chain's tags by the tags that a first chain predicts, on both sides of each word.
//
// The two chains learn side by side, each from its own loss. In training the first predicts under dropout,
// so that the second meets mistakes even where the first knows the sentence by heart.
type stack struct {
	*weights
	first *chainOutput
}

var stackTemplates, _ = feature.Parse([]string{"first[-2] first[-1] first[0] first[1] first[2] first[-2]|first[-1] first[-1]|first[1] first[1]|first[2] " +
	"first[-1]|lower[0] first[1]|lower[0] first[-2]|lower[-1] first[2]|lower[1]"}, "first")

func stackFeatures(e nn.Example, tags []string, emit func(word int, feature []byte)) {
	column := func([]string) []string { return tags }
	feature.Apply(feature.Bind(stackTemplates, "first", []feature.Column{column}), e.Sentence, e.Focus, emit)
}

func (b builder) stack() *stack {
	first := b
	first.Stacked, first.stage = false, "first."
	return &stack{first: first.chain(), weights: b.weights("stack", len(b.tags), func(i int, emit func([]byte)) {
		stackFeatures(b.Examples[i], b.gold[i], func(_ int, feature []byte) { emit(feature) })
	})}
}

// predict runs the first chain, and feeds the batch with the features of its tags.
func (s *stack) predict(b *nn.Batch) error {
	taggings, err := s.first.decode(b, 0)
	if err != nil {
		return err
	}
	var uses []nn.Use
	for i, place := range b.Places {
		stackFeatures(b.Examples[place.Example], taggings[i].Tags, func(word int, feature []byte) {
			uses = s.use(uses, b, b.Cell(place, word), feature)
		})
	}
	b.Rows(&s.input, s.table, uses, b.Steps, b.Lanes)
	return nil
}

// Feed adds nothing to what predict has fed, which can fail where an encoder's Feed cannot.
func (s *stack) Feed(*nn.Batch) {}

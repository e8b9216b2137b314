package scorer

import (
	"github.com/trellis/trellis/lib/feature"
	"github.com/trellis/trellis/lib/model"
	"github.com/trellis/trellis/lib/nn"
	"github.com/trellis/trellis/lib/result"
)

var stackedTemplates, _ = feature.Parse([]string{"first[-2] first[-1] first[0] first[1] first[2] first[-2]|first[-1] first[-1]|first[1] first[1]|first[2] " +
	"first[-1]|lower[0] first[1]|lower[0] first[-2]|lower[-1] first[2]|lower[1]"}, "first")

func stackedFeatures(e nn.Example, tags []string, emit func(word int, feature []byte)) {
	column := func([]string) []string { return tags }
	feature.Apply(feature.Bind(stackedTemplates, "first", []feature.Column{column}), e.Sentence, e.Focus, emit)
}

// OfFirstTags gives each word that many scores from the tags that a first model predicts on both sides of it.
// gold has the tags of each training example, and first tags each place of a batch.
func (f *Features) OfFirstTags(b *model.Builder, size int, gold [][]string, first func(*nn.Batch) ([]result.Analysis, error)) nn.Encoder {
	return stacked{first: first, rows: f.rows(b, "stack", size, func(i int, emit func([]byte)) {
		stackedFeatures(b.Examples[i], gold[i], func(_ int, feature []byte) { emit(feature) })
	})}
}

type stacked struct {
	*rows
	first func(*nn.Batch) ([]result.Analysis, error)
}

func (s stacked) Feed(b *nn.Batch) {
	predicted, err := s.first(b)
	if err != nil {
		b.Fail(err)
		return
	}
	var uses []nn.Use
	for i, place := range b.Places {
		stackedFeatures(b.Examples[place.Example], predicted[i].Tags, func(word int, feature []byte) {
			uses = s.use(uses, b, b.Cell(place, word), feature)
		})
	}
	b.Rows(&s.input, s.table, uses, b.Steps, b.Lanes)
}

package linear_test

import (
	"fmt"
	"slices"

	"github.com/trellis/trellis/data"
	"github.com/trellis/trellis/lib/corpus"
	"github.com/trellis/trellis/notebooks/assignments/linear"
)

// A perceptron that tags each word by itself and the word before.
func Example() {
	toy := linear.Trim(data.MustFor("toy", corpus.POS), 20, 500)
	tags := corpus.Labels(corpus.POS, toy.Train)
	guess := func(m *linear.Model, s corpus.Sentence, i int) ([]linear.Feature, int) {
		word := linear.Column(s.Words)
		features := []linear.Feature{linear.And(1, word(i)), linear.And(2, word(i-1))}
		scores := m.Scores(features, len(tags))
		return features, slices.Index(scores, slices.Max(scores))
	}
	_, run := linear.Train(linear.Recipe{
		Epochs: 3, Rate: 1,
		Learn: func(m *linear.Model, s corpus.Sentence) (mistakes float64) {
			for i, gold := range s.POS {
				features, tag := guess(m, s, i)
				gradient := make([]float64, len(tags))
				gradient[tag]++
				gradient[slices.Index(tags, gold)]--
				m.Update(features, gradient)
				mistakes += gradient[tag]
			}
			return mistakes
		},
		Predict: func(m *linear.Model, s corpus.Sentence) corpus.Sentence {
			s.POS = make([]string, len(s.Words))
			for i := range s.POS {
				_, tag := guess(m, s, i)
				s.POS[i] = tags[tag]
			}
			return s
		},
	}, toy)
	fmt.Println(len(run.Curve), "epochs; over 90% right:", run.Dev.Accuracy > 90)
	// Output: 3 epochs; over 90% right: true
}

package loss

import (
	"fmt"
	"math"

	"github.com/trellis/trellis/lib/structure"
)

// A Term ties one sentence's loss to a network's scores.
type Term struct {
	Loss Func
	// Sources says, for each part of the sentence's space, which of the network's scores it has.
	// Parts may share one. Forbidden marks a part that has none. If Sources is nil, part i has score i.
	Sources []int
}

// Forbidden is the source of a part whose score is -Inf.
const Forbidden = -1

// Host is the sum of the terms, as nn.Adam's StepThrough takes it. It works on the sentences on all cores.
func Host(terms ...Term) func(scores, gradient []float32) (float64, error) {
	return func(scores, gradient []float32) (float64, error) {
		losses, gradients := make([]float64, len(terms)), make([][]float64, len(terms))
		err := structure.Batch(len(terms), func(i int) error {
			own, err := Scores(scores, terms[i].Sources)
			if err != nil {
				return err
			}
			gradients[i] = make([]float64, len(own))
			losses[i], err = terms[i].Loss(own, gradients[i])
			return err
		})
		if err != nil {
			return 0, err
		}
		// The sums are taken in order, so that they round the same way in every run.
		total := 0.0
		for i, term := range terms {
			total += losses[i]
			for part, d := range gradients[i] {
				if source := sourceOf(term.Sources, part); source != Forbidden {
					gradient[source] += float32(d)
				}
			}
		}
		return total, nil
	}
}

func sourceOf(sources []int, part int) int {
	if sources == nil {
		return part
	}
	return sources[part]
}

// Scores gives the scores of a sentence's parts, as a Term with those sources sees them. Use it to decode.
func Scores(scores []float32, sources []int) ([]float64, error) {
	parts := len(sources)
	if sources == nil {
		parts = len(scores)
	}
	own := make([]float64, parts)
	for part := range own {
		switch source := sourceOf(sources, part); {
		case source == Forbidden:
			own[part] = math.Inf(-1)
		case source < 0 || source >= len(scores):
			return nil, fmt.Errorf("part %d takes score %d, and the network gives only %d", part, source, len(scores))
		default:
			own[part] = float64(scores[source])
		}
	}
	return own, nil
}

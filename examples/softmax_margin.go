package main

import (
	"github.com/trellis/trellis/lib/loss"
	"github.com/trellis/trellis/lib/model"
	"github.com/trellis/trellis/lib/structure"
)

// SoftmaxMargin is log Σ_y exp(score(y) + Cost·hamming(y)) - score(gold).
type SoftmaxMargin struct {
	Cost float64 `min:"0" help:"of each wrong part; 0 gives the CRF's loss"`
}

func init() { model.Register("softmax-margin", SoftmaxMargin{Cost: 1}) }

func (l SoftmaxMargin) Objective(space structure.Space, gold []int) loss.Func {
	return func(scores, gradient []float64) (float64, error) {
		augmented := loss.Hamming(space, gold)
		for part, score := range scores {
			augmented[part] = score + l.Cost*augmented[part]
		}
		return loss.CRF(space, gold)(augmented, gradient)
	}
}

package head

import "github.com/trellis/trellis/lib/model"

// ofWhole is the loss for a structure of which every part is known. The partial likelihood is then the likelihood.
func ofWhole(l model.Loss) model.Loss {
	if l == model.Partial {
		return model.SLL
	}
	return l
}

package model

import "fmt"

// Keeps says that the head's Decode obeys each example's Keep.
func (b *Builder) Keeps() { b.model.canKeep = true }

// Keeping is the same model under constraints: it keeps the annotation that sentences come with, and predicts the best
// of the rest. Its probabilities and entropies are conditional on that annotation.
func (m *Model) Keeping() (*Model, error) {
	if !m.canKeep {
		return nil, fmt.Errorf("%s cannot keep given annotation: that takes the head chain or segments on pos, chunk or ner, or the head graph", m.Run.Name)
	}
	constrained := *m
	constrained.keep = true
	return &constrained, nil
}

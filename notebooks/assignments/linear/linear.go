// Package linear is the model of the assignments' experiments: a weight for each pair of a sparse feature and a label.
// It is plain Go, so a cell that trains it starts at once. The student's algorithm supplies the gradient.
package linear

import "math"

// A Feature is the hash of something that is true of a part, such as "the word before is 'the'".
// Features are never listed, so now and then two share a weight.
type Feature uint64

// Of is the feature of a piece of text, by the FNV-1a hash.
func Of(text string) Feature {
	f := Feature(14695981039346656037)
	for i := range len(text) {
		f = (f ^ Feature(text[i])) * 1099511628211
	}
	return f
}

// Column gives the function that looks up the feature of texts[i]. Beyond either end it gives a feature for that end.
func Column(texts []string) func(i int) Feature {
	features := make([]Feature, len(texts)+2)
	features[len(texts)+1] = 1
	for i, text := range texts {
		features[i+1] = Of(text)
	}
	return func(i int) Feature { return features[min(max(i+1, 0), len(texts)+1)] }
}

// And is the feature that all of its parts hold, in that order. The number tells one template from another.
func And(template int, parts ...Feature) Feature {
	f := Feature(template)
	for _, part := range parts {
		f = (f^f>>29)*0x9E3779B97F4A7C15 + part
	}
	return f
}

const (
	slotBits   = 21
	mostLabels = 1 << 10
)

// A Model is the weights, which start at 0, and their optimiser.
type Model struct {
	weights, squares []float32
	rate             float64
}

func (m *Model) slot(f Feature) int { return int(f * 0xBF58476D1CE4E5B9 >> (64 - slotBits)) }

// Scores gives each of up to 1,024 labels the sum of its weights for the features.
func (m *Model) Scores(features []Feature, labels int) []float64 {
	scores := make([]float64, labels)
	for _, f := range features {
		for label, weight := range m.weights[m.slot(f):][:labels] {
			scores[label] += float64(weight)
		}
	}
	return scores
}

// Update steps down the gradient of a loss by those scores. It is AdaGrad (Duchi, Hazan and Singer 2011):
//
//	G ← G + g²,  w ← w - rate·g/√(1 + G).
func (m *Model) Update(features []Feature, gradient []float64) {
	for label, g := range gradient {
		if math.Abs(g) < 1e-4 { // Most labels of most parts, and too small to matter.
			continue
		}
		for _, f := range features {
			i := m.slot(f) + label
			m.squares[i] += float32(g * g)
			m.weights[i] -= float32(m.rate * g / math.Sqrt(1+float64(m.squares[i])))
		}
	}
}

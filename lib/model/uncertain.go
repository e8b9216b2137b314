package model

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/trellis/trellis/lib/corpus"
	"github.com/trellis/trellis/lib/structure"
)

// Entropies gives each sentence's H = -Σ P(y) log P(y), in nats, summed exactly over all its structures y.
// For dependencies those are the trees without their relations. For roles it is the sum over the predicates.
func (m *Model) Entropies(sentences []corpus.Sentence) ([]float64, error) {
	if m.unnormalised {
		return nil, fmt.Errorf("%s has no probabilities, and so no entropy: train it with loss=sll", m.Run.Name)
	}
	p, err := m.prepare(sentences)
	if err != nil {
		return nil, err
	}
	ofExamples := make([]float64, len(p.examples))
	for i := range p.examples {
		if len(p.examples[i].Words) > 0 {
			ofExamples[i] = math.NaN()
		}
		p.examples[i].Watch = func(space structure.Space, scores []float64) error {
			entropy, err := structure.Entropy(space, scores)
			ofExamples[i] = max(entropy, 0)
			return err
		}
	}
	if _, err := m.decode(p, 1); err != nil {
		return nil, err
	}
	if floats.HasNaN(ofExamples) {
		return nil, fmt.Errorf("%s has no exact entropy: that takes the head chain, segments, graph, structured, or spans with loss=sll", m.Run.Name)
	}
	entropies := make([]float64, len(sentences))
	start := 0
	for i, end := range p.ends {
		entropies[i] = floats.Sum(ofExamples[start:end])
		start = end
	}
	return entropies, nil
}

// A Query is a sentence that is worth annotating.
type Query struct {
	Index   int     // among the sentences given, from 0
	Entropy float64 // in nats
}

// Uncertain picks the n sentences with the highest entropy, highest first. Of sentences with the same words it takes one.
func (m *Model) Uncertain(sentences []corpus.Sentence, n int) ([]Query, error) {
	entropies, err := m.Entropies(sentences)
	if err != nil {
		return nil, err
	}
	return MostUncertain(sentences, entropies, n), nil
}

// MostUncertain is the choice that Uncertain makes, given the sentences' entropies.
func MostUncertain(sentences []corpus.Sentence, entropies []float64, n int) (chosen []Query) {
	queries := make([]Query, len(sentences))
	for i, entropy := range entropies {
		queries[i] = Query{i, entropy}
	}
	seen := map[string]bool{}
	falling := func(a, b Query) int { return cmp.Compare(b.Entropy, a.Entropy) }
	for _, query := range slices.SortedStableFunc(slices.Values(queries), falling) {
		if len(chosen) >= n {
			break
		}
		words := sentences[query.Index].Words
		if key := fmt.Sprintf("%q", words); len(words) > 0 && !seen[key] {
			seen[key] = true
			chosen = append(chosen, query)
		}
	}
	return chosen
}

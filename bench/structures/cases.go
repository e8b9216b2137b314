package main

import (
	"math/rand/v2"

	"github.com/trellis/trellis/lib/structure"
	"github.com/trellis/trellis/lib/structure/chain"
	"github.com/trellis/trellis/lib/structure/nonprojective"
	"github.com/trellis/trellis/lib/structure/projective"
	"github.com/trellis/trellis/lib/structure/rules"
	"github.com/trellis/trellis/lib/structure/semimarkov"
	"github.com/trellis/trellis/lib/structure/siblings"
	"github.com/trellis/trellis/lib/structure/spans"
)

type benchmark struct {
	name string
	// peers says that the Python libraries run this case too.
	peers bool
	// short is the shorter of the two lengths at which growth is measured.
	short int
	// marginalsOrder and bestOrder are the powers of the length that time should not outgrow.
	marginalsOrder, bestOrder int
	space                     func(length int) (structure.Space, error)
}

var benchmarks = []benchmark{
	{"chain", true, 100, 1, 1, func(n int) (structure.Space, error) { return chain.Space{Length: n, Tags: 45}, nil }},
	{"projective", true, 40, 3, 3, func(n int) (structure.Space, error) { return projective.Space{Length: n}, nil }},
	{"non-projective", true, 40, 3, 2, func(n int) (structure.Space, error) { return nonprojective.Space{Length: n}, nil }},
	{"cky-1", true, 40, 3, 3, func(n int) (structure.Space, error) { return spans.Space{Length: n, Labels: 1}, nil }},
	{"cky-30", true, 40, 3, 3, func(n int) (structure.Space, error) { return spans.Space{Length: n, Labels: 30}, nil }},
	{"semi-markov", false, 100, 1, 1, func(n int) (structure.Space, error) {
		return semimarkov.Space{Length: n, Labels: 12, MaxWidth: 8}, nil
	}},
	{"siblings", false, 15, 3, 3, func(n int) (structure.Space, error) { return siblings.Space{Length: n}, nil }},
	{"rules", false, 15, 3, 3, unprunedRules},
}

func unprunedRules(length int) (structure.Space, error) {
	grammar, err := rules.NewGrammar(2, []rules.Rule{{Right: 1}, {Left: 1}, {Parent: 1}, {Parent: 1, Left: 1, Right: 1}})
	if err != nil {
		return nil, err
	}
	return rules.New(grammar, length, nil)
}

// queries returns the two timed queries, each over a batch of sentences with N(0, 1) scores.
func (b benchmark) queries(length, sentences int) (marginals, best func() error, err error) {
	space, err := b.space(length)
	if err != nil {
		return nil, nil, err
	}
	rng := rand.New(rand.NewPCG(1, uint64(length)))
	scores, results := make([][]float64, sentences), make([][]float64, sentences)
	for i := range scores {
		scores[i], results[i] = make([]float64, space.Size()), make([]float64, space.Size())
		for part := range scores[i] {
			scores[i][part] = rng.NormFloat64()
		}
	}
	marginals = func() error {
		return structure.Batch(sentences, func(i int) error {
			_, err := space.Marginals(scores[i], results[i])
			return err
		})
	}
	best = func() error {
		return structure.Batch(sentences, func(i int) error {
			_, err := space.Best(scores[i])
			return err
		})
	}
	return marginals, best, nil
}

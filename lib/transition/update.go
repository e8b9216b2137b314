package transition

import (
	"errors"
	"fmt"
	"math"
	"slices"
)

// An Update is one sentence's loss and its gradient with respect to the action scores.
//
// To train a network, score Nodes again and back-propagate Σ Weight·score(Node, Action) over
// Signal: its gradient is that of Loss. A linear model subtracts Weight times the features.
type Update[S any] struct {
	Loss   float64
	Steps  int       // the number of steps searched
	Early  bool      // gold fell off the beam at the last of those steps
	Nodes  []Item[S] // the states that Signal names and all their ancestors, by Step; Parent indexes Nodes
	Signal []Term    // each node and action at most once; the prefix that all sequences share cancels and is left out
	Trace  Trace[S]  // nil unless [Beam].Trace is set
}

// A Term is one entry of an error signal: Weight is ∂Loss/∂score(Nodes[Node], Action),
// the expected count of that step less its gold count.
type Term struct {
	Node, Action int
	Weight       float64
}

// Likelihood returns the beam-normalised loss of each sentence (Andor et al., 2016):
//
//	Loss = log Σ_{A ∈ beam ∪ {gold}} exp score(A) − score(gold)
//
// taken at the step where the gold prefix falls off the beam (early update), or else at the end.
// With a beam that holds every sequence, this is the exact negative log-likelihood.
//
// gold[i] is the oracle's actions for a sentence of lengths[i] words. If the system or the scorer
// forbids them the error is [ErrIllegal]; the other errors are those of [Beam.Decode].
// Global training sums raw scores, so Local must be false.
func (b Beam[S]) Likelihood(lengths []int, gold [][]int) ([]Update[S], error) {
	return b.learn(lengths, gold, func(beam []Entry[S], gold int, weights []float64) float64 {
		top, sum := beam[0].Score, 0.0
		for k, e := range beam {
			weights[k] = math.Exp(e.Score - top)
			sum += weights[k]
		}
		weights[gold] = 0 // becomes P(gold) − 1 as minus the others' sum, which stays exact near P = 1
		for k := range weights {
			if k != gold {
				weights[k] /= sum
				weights[gold] -= weights[k]
			}
		}
		return top - beam[gold].Score + math.Log(sum)
	})
}

// Perceptron is [Beam.Likelihood] with the best item in place of the sum (Collins and Roark, 2004):
//
//	Loss = score(best) − score(gold)
//
// Its weights are +1 and -1. If gold loses a tie, the loss is 0 but there is still a signal, so a
// model can start from zero weights.
func (b Beam[S]) Perceptron(lengths []int, gold [][]int) ([]Update[S], error) {
	return b.learn(lengths, gold, func(beam []Entry[S], gold int, weights []float64) float64 {
		weights[0]++
		weights[gold]--
		return beam[0].Score - beam[gold].Score
	})
}

// A beamLoss returns the loss of a last beam, and writes its derivative by each entry's score.
type beamLoss[S any] func(beam []Entry[S], gold int, weights []float64) float64

func (b Beam[S]) learn(lengths []int, gold [][]int, loss beamLoss[S]) ([]Update[S], error) {
	switch {
	case b.System == nil:
		return nil, errors.New("a beam needs a System")
	case b.Local:
		return nil, errors.New("global training sums raw scores, so the beam must not be Local")
	case len(gold) != len(lengths):
		return nil, fmt.Errorf("%d gold sequences for %d sentences", len(gold), len(lengths))
	}
	for i, actions := range gold {
		if _, err := Replay(b.System, lengths[i], actions); err != nil {
			return nil, inSentence(i, err)
		}
	}
	traces, err := b.search(lengths, gold)
	if err != nil {
		return nil, err
	}
	updates := make([]Update[S], len(traces))
	for i, trace := range traces {
		last := trace.last()
		k := slices.IndexFunc(last, func(e Entry[S]) bool { return e.Gold })
		weights := make([]float64, len(last))
		u := Update[S]{Loss: loss(last, k, weights), Steps: len(trace) - 1, Early: last[k].Dropped}
		u.Nodes, u.Signal = trace.signal(i, weights)
		if b.Trace {
			u.Trace = trace
		}
		updates[i] = u
	}
	return updates, nil
}

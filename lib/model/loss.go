package model

import (
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/trellis/trellis/lib/loss"
	"github.com/trellis/trellis/lib/structure"
)

// A Loss is a part that says what training minimises.
type Loss interface {
	// Objective is the loss of one sentence: gold lists the parts of its right structure in the space.
	Objective(space structure.Space, gold []int) loss.Func
}

// The losses. Heads compute the first three in faster ways of their own where they can.
var (
	WLL     Loss = local{}   // local: each decision is normalised alone
	SLL     Loss = global{}  // global: whole structures are normalised
	Hinge   Loss = hinge{}   // gold must beat each rival by a margin, and nothing is normalised
	Partial Loss = partial{} // SLL where the annotation lists only some parts of the right structure, such as some phrases
)

func init() {
	Register("wll", WLL)
	Register("sll", SLL)
	Register("hinge", Hinge)
	Register("partial", Partial)
	Register("local", WLL)
	Register("global", SLL)
}

// Normalises reports whether a model that was trained under the loss has probabilities.
// A loss of your own says so with a method Normalises() bool.
func Normalises(l Loss) bool {
	if own, ok := l.(interface{ Normalises() bool }); ok {
		return own.Normalises()
	}
	return l == WLL || l == SLL || l == Partial
}

type (
	local   struct{}
	global  struct{}
	hinge   struct{}
	partial struct{}
)

// Objective fails: a space does not say what its decisions are, so each head has its own local loss.
func (local) Objective(structure.Space, []int) loss.Func {
	return func(_, _ []float64) (float64, error) {
		return 0, errors.New("this structure has no local loss: use loss=sll or hinge")
	}
}

func (global) Objective(space structure.Space, gold []int) loss.Func { return loss.CRF(space, gold) }

func (hinge) Objective(space structure.Space, gold []int) loss.Func {
	return loss.Hinge(space, gold, loss.Hamming(space, gold))
}

// Objective is log Z - log Σ exp(score) over the structures that have all the known parts. No mask can ask for a part
// that a structure may simply go without, as a tree may a phrase. So each gets a bonus that outweighs all other scores.
func (partial) Objective(space structure.Space, known []int) loss.Func {
	return func(scores, gradient []float64) (float64, error) {
		bonus := 50 + float64(len(scores))
		for _, score := range scores {
			if !math.IsInf(score, -1) {
				bonus += math.Abs(score)
			}
		}
		favoured := slices.Clone(scores)
		for _, part := range known {
			favoured[part] += bonus
		}
		marginals := make([]float64, len(scores))
		logKnown, err := space.Marginals(favoured, marginals)
		if err != nil {
			return 0, err
		}
		if slices.ContainsFunc(known, func(part int) bool { return math.Abs(marginals[part]-1) > 1e-3 }) {
			return 0, errors.New("loss=partial needs known parts that can all be in one structure, each once")
		}
		logZ, err := space.Marginals(scores, gradient)
		floats.Sub(gradient, marginals)
		return logZ - (logKnown - bonus*float64(len(known))), err
	}
}

// Among is a loss where the annotation leaves several structures: those that the mask allows, which is -Inf at the parts
// that it rules out and 0 elsewhere. A likelihood sums over them. Any other loss takes the best of them as gold.
func Among(l Loss, space structure.Space, mask []float64) loss.Func {
	if l == SLL || l == Partial {
		return loss.Partial(space, mask)
	}
	return func(scores, gradient []float64) (float64, error) {
		best, err := space.Best(floats.AddTo(make([]float64, len(mask)), scores, mask))
		if err != nil {
			return 0, err
		}
		return l.Objective(space, best.Parts)(scores, gradient)
	}
}

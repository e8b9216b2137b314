// Package structuretest checks a [structure.Space] against a list of all its structures.
// Every structure in Trellis passes it, and it works in a test or a notebook cell alike.
package structuretest

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/trellis/trellis/lib/structure"
)

// tolerance is the absolute error allowed in log Z, probabilities, scores and entropies.
const tolerance = 1e-6

// Check tests every query on a small space, given the parts of each of its structures. It
// compares them with enumeration, marginals with finite differences of log Z, and samples with
// marginals, on seeded scores: normal, tied, forbidden, and as large as ±10,000. It also checks
// that bad input is refused and that concurrent calls agree. It returns the first fault.
//
// Call it at several sizes, length 1 among them.
func Check(space structure.Space, all [][]int) error {
	if err := checkList(space, all); err != nil {
		return err
	}
	if err := checkRefusals(space); err != nil {
		return err
	}
	rng := rand.New(rand.NewPCG(1, uint64(len(all))))
	for _, kind := range kinds {
		for range kind.rounds {
			t := newTrial(space, all, kind.draw(space.Size(), all, rng), rng)
			checks := []func() error{t.checkQueries}
			if kind.smooth && t.count > 0 {
				checks = append(checks, t.checkGradient, t.checkConcurrency)
			}
			if kind.sampled && t.count > 0 {
				checks = append(checks, t.checkSamples)
			}
			for _, check := range checks {
				if err := check(); err != nil {
					return fmt.Errorf("%w; with %s scores %v", err, kind.name, t.scores)
				}
			}
		}
	}
	return nil
}

// CheckScores compares the exact queries with enumeration, on scores of the caller's choice.
func CheckScores(space structure.Space, all [][]int, scores []float64) error {
	if err := errors.Join(checkList(space, all), structure.Check(space, scores)); err != nil {
		return err
	}
	return newTrial(space, all, scores, rand.New(rand.NewPCG(2, 2))).checkQueries()
}

func checkList(space structure.Space, all [][]int) error {
	if space.Size() < 0 {
		return fmt.Errorf("the size is %d", space.Size())
	}
	seen := map[string]bool{}
	for _, parts := range all {
		for _, part := range parts {
			if part < 0 || part >= space.Size() {
				return fmt.Errorf("the list has part %d, but the size is %d", part, space.Size())
			}
		}
		set := key(slices.Compact(slices.Sorted(slices.Values(parts))))
		if seen[set] {
			return fmt.Errorf("the list has two structures with the parts %v", parts)
		}
		seen[set] = true
	}
	return nil
}

func checkRefusals(space structure.Space) error {
	size := space.Size()
	bad := [][]float64{make([]float64, size+1)}
	if size > 0 {
		bad = append(bad, make([]float64, size-1), append(make([]float64, size-1), math.NaN()), append(make([]float64, size-1), math.Inf(1)))
	}
	refused := func(err error) bool { return err != nil && !errors.Is(err, structure.ErrNoStructure) }
	for _, scores := range bad {
		if _, err := space.Best(scores); !refused(err) {
			return fmt.Errorf("bad input: Best on %d parts accepts scores %v", size, scores)
		}
		if _, err := space.Marginals(scores, make([]float64, size)); !refused(err) {
			return fmt.Errorf("bad input: Marginals on %d parts accepts scores %v", size, scores)
		}
	}
	if _, err := space.Marginals(make([]float64, size), make([]float64, size+1)); !refused(err) {
		return errors.New("bad input: Marginals accepts marginals of the wrong length")
	}
	return nil
}

package structuretest

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/trellis/trellis/lib/structure"
)

func (t *trial) checkQueries() error {
	before := slices.Clone(t.scores)
	checks := []func() error{t.checkImpossible}
	if t.count > 0 {
		checks = []func() error{t.checkSums, t.checkBest, t.checkKBest, t.checkCount, t.checkEntropy, t.checkKL, t.checkProbs, t.checkMBR}
	}
	for _, check := range checks {
		err := check()
		if !slices.Equal(t.scores, before) {
			copy(t.scores, before)
			return errors.New("a query changed the scores")
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func second[T any](_ T, err error) error { return err }

func (t *trial) checkImpossible() error {
	space, scores := t.space, t.scores
	for _, query := range []struct {
		name string
		err  error
	}{
		{"Marginals", second(structure.LogZ(space, scores))},
		{"Best", second(space.Best(scores))},
		{"KBest", second(structure.KBest(space, scores, 2))},
		{"Sample", second(structure.Sample(space, scores, 1, t.rng))},
		{"Count", second(structure.Count(space, scores))},
		{"Entropy", second(structure.Entropy(space, scores))},
		{"KL", second(structure.KL(space, scores, scores))},
		{"PartProb", second(structure.PartProb(space, scores))},
		{"MBR", second(structure.MBR(space, scores))},
	} {
		if !errors.Is(query.err, structure.ErrNoStructure) {
			return fmt.Errorf("%s gives the error %q, want ErrNoStructure", query.name, fmt.Sprint(query.err))
		}
	}
	return nil
}

// versions is the space and, if it has one, its recurrence.
func (t *trial) versions() []structure.Space {
	if s, ok := t.space.(planner); ok {
		return []structure.Space{t.space, s.Plain()}
	}
	return []structure.Space{t.space}
}

func (t *trial) checkSums() error {
	for _, space := range t.versions() {
		marginals := slices.Repeat([]float64{math.NaN()}, len(t.scores))
		logZ, err := space.Marginals(t.scores, marginals)
		if err := near("log Z", logZ, t.logZ, err); err != nil {
			return err
		}
		for part, marginal := range marginals {
			if !(marginal >= 0 && math.Abs(marginal-t.marginals[part]) <= tolerance) || marginal > 0 && t.scores[part] == forbidden {
				return fmt.Errorf("the marginal of part %d is %v, want %v", part, marginal, t.marginals[part])
			}
		}
	}
	return nil
}

func (t *trial) checkBest() error {
	for _, space := range t.versions() {
		best, err := space.Best(t.scores)
		if err := near("the best score", best.Score, slices.Max(t.totals), err); err != nil {
			return err
		}
		if _, err := t.find("Best", best); err != nil {
			return err
		}
		if again, err := space.Best(t.scores); err != nil || !slices.Equal(again.Parts, best.Parts) {
			return fmt.Errorf("ties: Best gives %v, then %v", best.Parts, again.Parts)
		}
	}
	return nil
}

func (t *trial) checkKBest() error {
	if !t.searchable() {
		return nil
	}
	k := min(t.count+1, 20)
	list, err := structure.KBest(t.space, t.scores, k)
	if err != nil {
		return fmt.Errorf("KBest: %w", err)
	}
	if len(list) != min(k, t.count) {
		return fmt.Errorf("KBest gives %d structures for k = %d, and there are %d", len(list), k, t.count)
	}
	ascending, seen := slices.Sorted(slices.Values(t.totals)), map[int]bool{}
	for rank, solution := range list {
		i, err := t.find("KBest", solution)
		if err != nil {
			return err
		}
		if seen[i] || rank > 0 && solution.Score > list[rank-1].Score {
			return fmt.Errorf("KBest gives %v twice or out of order", solution.Parts)
		}
		seen[i] = true
		if err := near(fmt.Sprint("the KBest score of rank ", rank+1), solution.Score, ascending[len(ascending)-1-rank], nil); err != nil {
			return err
		}
	}
	return nil
}

func (t *trial) checkCount() error {
	count, err := structure.Count(t.space, t.scores)
	return near("the count", count, float64(t.count), err)
}

func (t *trial) checkEntropy() error {
	want := 0.0
	for _, logP := range t.logProbs {
		if logP > forbidden {
			want -= math.Exp(logP) * logP
		}
	}
	got, err := structure.Entropy(t.space, t.scores)
	return near("the entropy", got, want, err)
}

// checkKL compares with scores that are near these, but forbid less; in both directions.
func (t *trial) checkKL() error {
	scores := slices.Clone(t.scores)
	for part := range scores {
		if scores[part] == forbidden && t.rng.IntN(2) == 0 {
			scores[part] = 0
		}
		scores[part] += t.rng.NormFloat64()
	}
	other := newTrial(t.space, t.all, scores, t.rng)
	for _, pair := range [][2]*trial{{t, other}, {other, t}} {
		p, q, want := pair[0], pair[1], 0.0
		for i, logP := range p.logProbs {
			if logP > forbidden && q.logProbs[i] == forbidden {
				want = math.Inf(1)
			} else if logP > forbidden {
				want += math.Exp(logP) * (logP - q.logProbs[i])
			}
		}
		got, err := structure.KL(t.space, p.scores, q.scores)
		if err := near("the KL divergence", got, want, err); err != nil {
			return err
		}
	}
	return nil
}

func (t *trial) checkProbs() error {
	for range 3 {
		i := t.rng.IntN(len(t.all))
		logP, err := structure.LogProb(t.space, t.scores, t.all[i])
		if err := near(fmt.Sprint("log P of ", t.all[i]), logP, t.logProbs[i], err); err != nil {
			return err
		}
		if len(t.all[i]) == 0 {
			continue
		}
		one, two := t.all[i][t.rng.IntN(len(t.all[i]))], t.all[i][t.rng.IntN(len(t.all[i]))]
		for _, parts := range [][]int{{one}, {one, two}, {one, t.rng.IntN(len(t.scores))}} {
			if err := t.checkParts(parts); err != nil {
				return err
			}
		}
	}
	return nil
}

// checkParts checks the probability of some parts, and the mask that requires them, if there is one.
func (t *trial) checkParts(parts []int) error {
	masked, noMask := structure.Require(t.space, t.scores, parts...)
	want := 0.0
	for i, candidate := range t.all {
		total := forbidden
		if containsAll(candidate, parts) {
			want, total = want+math.Exp(t.logProbs[i]), t.totals[i]
		}
		if noMask == nil && structure.Score(masked, candidate) != total {
			return fmt.Errorf("requiring %v gives %v the score %v, want %v", parts, candidate, structure.Score(masked, candidate), total)
		}
	}
	got, err := structure.PartProb(t.space, t.scores, parts...)
	return near(fmt.Sprint("the probability of parts ", parts), got, want, err)
}

func (t *trial) checkMBR() error {
	gains := slices.Clone(t.marginals)
	if s, ok := t.space.(interface{ Gains([]float64) }); ok {
		s.Gains(gains)
	}
	want := forbidden
	for i, parts := range t.all {
		if t.totals[i] > forbidden {
			want = max(want, structure.Score(gains, parts))
		}
	}
	got, err := structure.MBR(t.space, t.scores)
	if err != nil {
		return fmt.Errorf("MBR: %w", err)
	}
	if _, err := t.find("MBR", got); err != nil {
		return err
	}
	return near("the expected gain of MBR", structure.Score(gains, got.Parts), want, nil)
}

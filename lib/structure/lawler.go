package structure

import (
	"errors"
	"fmt"
	"slices"
)

// subset is the structures that have all the required parts and none of the forbidden.
type subset struct{ required, forbidden []int }

// partition searches a space that has no recurrence, through Best alone.
type partition struct {
	space   Space
	scores  []float64
	work    []float64
	bonus   float64 // more than the gap between any two structures; 0 until it is needed
	waiting agenda[subset]
}

// lawler finds the k best by the method of Lawler (1972, "A procedure for computing the K
// best solutions to discrete optimization problems"). What remains of a subset without its
// best structure p1…pm is split into: without p1; with p1 but without p2; and so on.
func lawler(space Space, scores []float64, k int) ([]Solution, error) {
	best, err := space.Best(scores)
	if err != nil {
		return nil, err
	}
	found := []Solution{best}
	if k == 1 {
		return found, nil
	}
	p := &partition{space: space, scores: scores, work: make([]float64, len(scores))}
	for current := (subset{}); len(found) < k; {
		if err := p.split(current, best.Parts); err != nil {
			return nil, err
		}
		if p.waiting.Len() == 0 {
			break
		}
		// Subsets wait without their structures, to save memory, so decode this one again.
		current = p.waiting.pop()
		parts, _, err := p.decode(current, false)
		if err != nil {
			return nil, err
		}
		best = Solution{Parts: parts, Score: min(Score(scores, parts), best.Score)}
		found = append(found, best)
	}
	return found, nil
}

// split queues subsets that cover all of s but the structure with the given parts.
func (p *partition) split(s subset, parts []int) error {
	required := append(make([]int, 0, len(parts)), s.required...)
	for _, part := range parts {
		if slices.Contains(required, part) {
			continue
		}
		if err := p.offer(subset{required, append(slices.Clip(s.forbidden), part)}); err != nil {
			return err
		}
		required = append(required, part)
	}
	// Structures with all these parts and more remain. Split them by one extra part at a time.
	for forbidden := s.forbidden; ; {
		largest, _, err := p.decode(subset{required, forbidden}, true)
		extra := slices.IndexFunc(largest, func(part int) bool { return !slices.Contains(required, part) })
		if err != nil || extra < 0 {
			return err
		}
		if err := p.offer(subset{append(slices.Clip(required), largest[extra]), forbidden}); err != nil {
			return err
		}
		forbidden = append(slices.Clip(forbidden), largest[extra])
	}
}

func (p *partition) offer(s subset) error {
	parts, ok, err := p.decode(s, false)
	if ok {
		p.waiting.push(s, Score(p.scores, parts))
	}
	return err
}

// decode returns the best structure of a subset, or else the one with most parts, and
// whether there is any. A part that the space cannot impose by a mask gets a bonus.
func (p *partition) decode(s subset, largest bool) (parts []int, ok bool, err error) {
	copy(p.work, p.scores)
	if largest {
		for part, score := range p.work {
			if score > negInf {
				p.work[part] = 1
			}
		}
	}
	for _, part := range s.forbidden {
		p.work[part] = negInf
	}
	var rewarded []int
	for _, part := range s.required {
		if impose(p.space, p.work, part) {
			continue
		}
		rewarded = append(rewarded, part)
		if largest {
			p.work[part] += outweigh
			continue
		}
		if err := p.findBonus(); err != nil {
			return nil, false, err
		}
		p.work[part] += p.bonus
	}
	best, err := p.space.Best(p.work)
	if errors.Is(err, ErrNoStructure) {
		return nil, false, nil
	} else if err != nil {
		return nil, false, err
	}
	ok = true
	for _, part := range rewarded {
		uses := occurrences(best.Parts, part)
		if uses > 1 {
			return nil, false, errRepeats(part)
		}
		ok = ok && uses == 1
	}
	return best.Parts, ok, nil
}

func (p *partition) findBonus() error {
	if p.bonus > 0 {
		return nil
	}
	negated := slices.Clone(p.scores)
	for part, score := range negated {
		if score > negInf {
			negated[part] = -score
		}
	}
	best, err := p.space.Best(p.scores)
	if err != nil {
		return err
	}
	worst, err := p.space.Best(negated)
	if err != nil {
		return err
	}
	if p.bonus = 2*(best.Score+worst.Score) + 1; p.bonus > 1e9 {
		return fmt.Errorf("structures differ by %.3g, too much for an exact k-best without a Recurrence; forbid parts with -Inf", p.bonus/2)
	}
	return nil
}

func occurrences(parts []int, part int) (count int) {
	for _, p := range parts {
		if p == part {
			count++
		}
	}
	return count
}

func errRepeats(part int) error {
	return fmt.Errorf("part %d can occur twice in a structure, so this query needs a Recurrence", part)
}

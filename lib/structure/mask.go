package structure

import (
	"errors"
	"fmt"
	"slices"
)

// outweigh is a score that counts for more than 1 on every other part of a structure.
const outweigh = 1 << 30

// Forbid returns a copy of scores that leaves the structures with none of the parts.
func Forbid(space Space, scores []float64, parts ...int) ([]float64, error) {
	if err := checkParts(space, scores, parts); err != nil {
		return nil, err
	}
	masked := slices.Clone(scores)
	for _, part := range parts {
		masked[part] = negInf
	}
	return masked, nil
}

// Require returns a copy of scores that leaves the structures with all of the parts, by
// forbidding the parts that compete with them. Decoding with it is constrained decoding,
// and LogZ(masked) - LogZ(scores) is the log-likelihood of a partial annotation.
// If the parts cannot occur together, queries on the result return [ErrNoStructure].
//
// A space names the competitors through a method
//
//	Impose(scores []float64, part int) bool
//
// which sets them to -Inf, or changes nothing and reports false. Otherwise Require searches
// for them with Best. It is an error if no mask has that effect, as for a shared transition.
func Require(space Space, scores []float64, parts ...int) ([]float64, error) {
	if err := checkParts(space, scores, parts); err != nil {
		return nil, err
	}
	masked := slices.Clone(scores)
	rest := imposeAll(space, masked, parts)
	if len(rest) == 0 {
		return masked, nil
	}
	if err := forbidRivals(space, masked, rest); err != nil {
		return nil, err
	}
	return masked, nil
}

func impose(space Space, scores []float64, part int) bool {
	s, ok := space.(interface{ Impose([]float64, int) bool })
	return ok && s.Impose(scores, part)
}

// imposeAll imposes the parts that it can, and returns the others, each once.
func imposeAll(space Space, scores []float64, parts []int) (rest []int) {
	for _, part := range parts {
		if !impose(space, scores, part) && !slices.Contains(rest, part) {
			rest = append(rest, part)
		}
	}
	return rest
}

// forbidRivals forbids every part that occurs in no structure with all the required parts.
// It finds the others by asking for such a structure with as many unseen parts as possible.
func forbidRivals(space Space, scores []float64, required []int) error {
	const unseen = 1
	probe := support(scores)
	for part := range probe {
		probe[part] += unseen
	}
	for _, part := range required {
		probe[part] += outweigh
	}
	for progress := true; progress; {
		best, err := space.Best(probe)
		if errors.Is(err, ErrNoStructure) {
			return nil
		} else if err != nil {
			return err
		}
		complete := true
		for _, part := range required {
			uses := occurrences(best.Parts, part)
			if uses > 1 {
				return errNoMask(part)
			}
			complete = complete && uses == 1
		}
		progress = false
		for _, part := range best.Parts {
			if complete && probe[part] == unseen {
				probe[part], progress = 0, true
			}
		}
	}
	for part := range scores {
		if probe[part] == unseen {
			scores[part] = negInf
		}
	}
	for _, part := range required {
		copy(probe, scores)
		probe[part] = negInf
		if _, err := space.Best(probe); err == nil {
			return errNoMask(part)
		} else if !errors.Is(err, ErrNoStructure) {
			return err
		}
	}
	return nil
}

func errNoMask(part int) error {
	return fmt.Errorf("part %d cannot be required by forbidding other parts", part)
}

// Package chain is the linear chain: one tag for each position of a sentence
// (Lafferty, McCallum and Pereira 2001, "Conditional random fields").
//
//	score(y) = start[y_0] + Σ_t emission[t][y_t] + Σ_{t≥1} transition[y_{t-1}][y_t] + stop[y_{n-1}]
//
// With n positions and T tags, queries take O(n·T²) time and O(n·T + T²) memory.
package chain

import "fmt"

// Space is the set of tag sequences of one length. Its scores are four row-major
// blocks, which [Space.Split] returns:
//
//	emissions    [Length][Tags]
//	transitions  [from][to], or [Length-1][from][to] if PerPosition
//	start        [Tags]
//	stop         [Tags]
//
// A sentence of length 0 has one structure, with no parts.
type Space struct {
	Length, Tags int
	// PerPosition gives each pair of neighbours its own table of transitions.
	PerPosition bool
}

// Size is the number of parts, or -1 if a dimension is negative.
func (s Space) Size() int {
	if s.Length < 0 || s.Tags < 0 {
		return -1
	}
	return s.Stop(s.Tags)
}

// Emission is the part that puts a tag at position t, counted from 0.
func (s Space) Emission(t, tag int) int { return t*s.Tags + tag }

// Transition is the part that moves from a tag at position t-1 to a tag at position t,
// for t ≥ 1. Shared transitions ignore t.
func (s Space) Transition(t, from, to int) int {
	if s.PerPosition {
		from += (t - 1) * s.Tags
	}
	return (s.Length+from)*s.Tags + to
}

// Start is the part that begins the sentence with a tag.
func (s Space) Start(tag int) int {
	tables := 1
	if s.PerPosition {
		tables = max(s.Length-1, 0)
	}
	return (s.Length+tables*s.Tags)*s.Tags + tag
}

// Stop is the part that ends the sentence with a tag.
func (s Space) Stop(tag int) int { return s.Start(s.Tags + tag) }

// Split returns the four blocks of a slice of Size scores or marginals, without copying.
func (s Space) Split(values []float64) (emissions, transitions, start, stop []float64) {
	a, b, c, d := s.Length*s.Tags, s.Start(0), s.Stop(0), s.Size()
	return values[:a:a], values[a:b:b], values[b:c:c], values[c:d:d]
}

// Parts returns the parts of a tag sequence.
func (s Space) Parts(tags []int) ([]int, error) {
	if len(tags) != s.Length {
		return nil, fmt.Errorf("%d tags for %d positions", len(tags), s.Length)
	}
	parts := make([]int, 0, 2*len(tags)+1)
	for t, tag := range tags {
		if tag < 0 || tag >= s.Tags {
			return nil, fmt.Errorf("position %d has tag %d, but there are %d tags", t, tag, s.Tags)
		}
		if t == 0 {
			parts = append(parts, s.Start(tag))
		} else {
			parts = append(parts, s.Transition(t, tags[t-1], tag))
		}
		parts = append(parts, s.Emission(t, tag))
	}
	if s.Length > 0 {
		parts = append(parts, s.Stop(tags[s.Length-1]))
	}
	return parts, nil
}

// Sequence returns the tag at each position of a structure. It undoes [Space.Parts].
func (s Space) Sequence(parts []int) []int {
	tags := make([]int, s.Length)
	for _, part := range parts {
		if part >= 0 && part < s.Length*s.Tags {
			tags[part/s.Tags] = part % s.Tags
		}
	}
	return tags
}

// Package semimarkov is the semi-Markov chain: a sentence cut into labelled segments
// (Sarawagi and Cohen 2004, "Semi-Markov conditional random fields for information extraction").
//
//	score(y) = start[first label] + Σ segment[start][width-1][label] + Σ transition[label][next label] + stop[last label]
//
// With n positions, L labels and segments up to W wide, queries take O(n·L·(W+L)) time and O(n·L) memory.
package semimarkov

import (
	"cmp"
	"fmt"
	"slices"
)

// Space is the set of segmentations of one length. Its scores are four row-major
// blocks, which [Space.Split] returns:
//
//	segments     [Length][MaxWidth][Labels], by start and width-1; those past the end are unused
//	transitions  [from][to]
//	start        [Labels]
//	stop         [Labels]
//
// A sentence of length 0 has one structure, with no parts.
type Space struct {
	Length, Labels, MaxWidth int
}

// Segment gives one label to the positions from Start up to, but not including, End.
type Segment struct{ Start, End, Label int }

// Size is the number of parts, or -1 if a dimension is negative.
func (s Space) Size() int {
	if min(s.Length, s.Labels, s.MaxWidth) < 0 {
		return -1
	}
	return s.Stop(s.Labels)
}

// Segment is the part for positions start..end-1 with a label; 0 < end-start ≤ MaxWidth.
func (s Space) Segment(start, end, label int) int {
	return (start*s.MaxWidth+end-start-1)*s.Labels + label
}

// Transition is the part for two neighbouring segments. All positions share it.
func (s Space) Transition(from, to int) int { return (s.Length*s.MaxWidth+from)*s.Labels + to }

// Start is the part that begins the sentence with a label.
func (s Space) Start(label int) int { return s.Transition(s.Labels, label) }

// Stop is the part that ends the sentence with a label.
func (s Space) Stop(label int) int { return s.Transition(s.Labels+1, label) }

// Split returns the four blocks of a slice of Size scores or marginals, without copying.
func (s Space) Split(values []float64) (segments, transitions, start, stop []float64) {
	a, b, c, d := s.Transition(0, 0), s.Start(0), s.Stop(0), s.Size()
	return values[:a:a], values[a:b:b], values[b:c:c], values[c:d:d]
}

// Parts returns the parts of a segmentation, whose segments must cover the sentence in order.
func (s Space) Parts(segments []Segment) ([]int, error) {
	parts, end := make([]int, 0, 2*len(segments)+1), 0
	for i, segment := range segments {
		switch width := segment.End - segment.Start; {
		case segment.Start != end:
			return nil, fmt.Errorf("segment %d starts at %d; want %d", i, segment.Start, end)
		case width < 1 || width > s.MaxWidth:
			return nil, fmt.Errorf("segment %d has width %d; want 1 to %d", i, width, s.MaxWidth)
		case segment.Label < 0 || segment.Label >= s.Labels:
			return nil, fmt.Errorf("segment %d has label %d, but there are %d labels", i, segment.Label, s.Labels)
		case i == 0:
			parts = append(parts, s.Start(segment.Label))
		default:
			parts = append(parts, s.Transition(segments[i-1].Label, segment.Label))
		}
		parts, end = append(parts, s.Segment(segment.Start, segment.End, segment.Label)), segment.End
	}
	if end != s.Length {
		return nil, fmt.Errorf("the segments cover %d positions of %d", end, s.Length)
	}
	if end > 0 {
		parts = append(parts, s.Stop(segments[len(segments)-1].Label))
	}
	return parts, nil
}

// Segments returns the segments of a structure, in order. It undoes [Space.Parts].
func (s Space) Segments(parts []int) []Segment {
	segments := make([]Segment, 0, len(parts)/2)
	for _, part := range parts {
		if part < s.Transition(0, 0) {
			segments = append(segments, s.segment(part))
		}
	}
	slices.SortFunc(segments, func(a, b Segment) int { return cmp.Compare(a.Start, b.Start) })
	return segments
}

func (s Space) segment(part int) Segment {
	cell := part / s.Labels
	start := cell / s.MaxWidth
	return Segment{start, start + cell%s.MaxWidth + 1, part % s.Labels}
}

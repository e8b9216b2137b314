// Package problem reads the scores of a structure from JSON, and answers the usual questions
// about them. It is the library behind `trellis infer`, whose help lists the fields of each structure.
//
// A file holds one JSON object, alone or under "problem". It is UTF-8, or UTF-16 with a byte-order mark, and may be
// gzipped. Arrays are rectangular, and entries that no structure uses are ignored. For n words, arcs is n+1 by n+1, spans
// is n by n+1 by the labels, and rules has n+1 on each axis of positions. A chain's transitions may also be given for each
// position, as transitions[t-1][from][to].
//
// In the answer, each item of "best" has a "score" and a "structure". Spans are half-open.
//
//	problem                    one structure                      marginals
//	chain                      tags                               emissions, transitions
//	segmentation               [start, end, label], in order      segments
//	projective, nonprojective  the heads of words 1..n            arcs
//	siblings                   the heads of words 1..n            arcs
//	spans                      [start, end, label], in preorder   spans
//	rules                      [start, end, symbol], in preorder  spans[start][end][symbol]
//
// "count" is left out from 2^53 up. With no legal structure, the command prints {"error":"no legal structure"} and exits
// with 1. The limit of 10^9 steps refuses, for example, a tree of over 1,000 words, or the 40 best non-projective trees of
// 300 words.
package problem

import (
	"encoding/json"
	"fmt"
	"io"
	"strings"

	"github.com/trellis/trellis/internal/text"
	"github.com/trellis/trellis/lib/structure"
)

// Problem is a space and its scores. It comes from [Read].
type Problem struct {
	Space  structure.Space
	Scores []float64

	work     work
	describe func(parts []int) Array
	arrange  func(marginals []float64) Marginals
}

const mostMegabytes = 256

// Read reads one problem, or a test case that holds one under "problem". The text is UTF-8, or
// UTF-16 with a byte-order mark, and may be gzipped. Errors begin with the name of the file, and the line.
func Read(input io.Reader, file string) (*Problem, error) {
	source, err := text.ReadAll(input, mostMegabytes)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", file, err)
	}
	top, err := parse(file, source)
	if err != nil {
		return nil, err
	}
	r := &reader{object: top}
	if inner, ok := top.find("problem"); ok {
		if r.allow("name", "problem", "expect", "checked_by"); r.err != nil {
			return nil, r.err
		}
		if r.object, err = top.enter(inner); err != nil {
			return nil, err
		}
	}

	f, ok := r.find("structure")
	var name string
	var names []string
	isString := ok && json.Unmarshal(f.text, &name) == nil
	for _, kind := range kinds {
		if isString && kind.name == name {
			r.allow(append([]string{"structure"}, kind.fields...)...)
			if p := kind.read(r); r.err == nil {
				return p, nil
			}
			return nil, r.err
		}
		names = append(names, kind.name)
	}
	choices := strings.Join(names, ", ")
	switch {
	case !ok:
		r.fail(f.name, `field "structure" is missing; want one of %s`, choices)
	case !isString:
		r.fail(f.name, "structure must be a string: one of %s", choices)
	default:
		r.fail(f.name, "unknown structure %q; want one of %s", name, choices)
	}
	return nil, r.err
}

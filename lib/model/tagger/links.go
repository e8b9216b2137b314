package tagger

import (
	"math"
	"math/bits"
	"slices"
	"strconv"
	"strings"

	"github.com/gomlx/gomlx/pkg/core/graph"
	"gonum.org/v1/gonum/floats"

	"github.com/trellis/trellis/lib/corpus"
	"github.com/trellis/trellis/lib/feature"
	"github.com/trellis/trellis/lib/loss"
	"github.com/trellis/trellis/lib/nn"
	"github.com/trellis/trellis/lib/result"
)

// links lets a segment refer to an entry of a table of names, or to none, which scores 0. The training set does not say
// which, so the link is summed out. A segment with the label y gains
//
//	log(1 + Σ_{candidates c} exp(w[y]·f(segment, c))).
//
// Every feature has the entry's class in it and a weight for each label, and so also scores how well the two agree.
type links struct {
	*weights
	linker           feature.Linker
	longest, outside int
	rows, open       nn.Input // each segment's row of candidates; 0 where a choice exists and -Inf elsewhere
}

// choices is the size of a row: no link, and then the candidates.
const choices = 1 + feature.MostCandidates

func (b builder) links(o *segmentsOutput) *links {
	l := &links{linker: feature.NewLinker(b.names), longest: o.longest, outside: o.outside}
	l.weights = b.weights("links", len(o.labels), func(i int, emit func([]byte)) {
		words := b.Examples[i].Words
		spans, _ := corpus.Spans(b.gold[i])
		for _, span := range spans {
			for _, c := range l.linker.Candidates(strings.Join(words[span.Start:span.End], " ")) {
				linkFeatures(words, span.Start, span.End, c, emit)
			}
		}
	})
	return l
}

// linkFeatures say how a mention matches an entry, how many rivals the entry has (its prior), and how it fits the context:
// by the word before, and by whether the rest of its name is in the sentence.
func linkFeatures(words []string, start, end int, c feature.Candidate, emit func(feature []byte)) {
	mention, before := strings.Join(words[start:end], " "), ""
	if start > 0 {
		before = feature.Normal(words[start-1])
	}
	completed := c.Alias != "whole"
	for word := range strings.FieldsSeq(c.Name) {
		completed = completed && slices.Contains(words, word)
	}
	caps, buffer := feature.Caps(mention), make([]byte, 0, 64)
	for _, f := range [...][4]string{
		{"alias", c.Alias}, {"entry", c.Name}, {"before", before},
		{"case", c.Alias, caps, strconv.FormatBool(strings.Contains(c.Name, mention))},
		{"width", c.Alias, caps, strconv.Itoa(min(end-start, 3))},
		{"rivals", c.Alias, caps, strconv.Itoa(bits.Len(uint(c.Rivals)))},
		{"completed", strconv.FormatBool(completed)},
	} {
		emit(spellFeature(buffer, c.Class, f[0], f[1], f[2], f[3]))
	}
}

// Feed gives a row to each segment that has candidates. All others share row 0, whose only choice is no link.
func (l *links) Feed(b *nn.Batch) {
	var uses []nn.Use
	rows, counts := make([]int32, b.Cells()*l.longest), []int{0}
	for _, place := range b.Places {
		words := b.Examples[place.Example].Words
		lower := newLine(feature.Each(words, strings.ToLower))
		for start := range words {
			for width := range min(l.longest, len(words)-start) {
				candidates := l.linker.Candidates(lower.cut(start, start+width+1))
				for i, c := range candidates {
					linkFeatures(words, start, start+width+1, c, func(feature []byte) { uses = l.use(uses, b, len(counts)*choices+1+i, feature) })
				}
				if candidates != nil {
					rows[b.Cell(place, start)*l.longest+width], counts = int32(len(counts)), append(counts, len(candidates))
				}
			}
		}
	}
	size := b.Cells() // It doubles, so that there are few shapes to compile.
	for size < len(counts) {
		size *= 2
	}
	open := make([]float32, 0, size*choices*l.size)
	for _, count := range append(counts, make([]int, size-len(counts))...) {
		for choice := range choices {
			for label := range l.size {
				if open = append(open, 0); choice > count || choice > 0 && label == l.outside {
					open[len(open)-1] = float32(math.Inf(-1))
				}
			}
		}
	}
	b.Rows(&l.input, l.table, uses, size, choices)
	b.Floats(&l.open, open, size, choices, l.size)
	b.Ints(&l.rows, rows, b.Steps, b.Lanes, l.longest)
}

func (l *links) Encode(p *nn.Pass) *graph.Node {
	return nn.Pick(loss.LogSumExp(graph.Add(l.weights.Encode(p), p.Input(&l.open)), 1), p.Input(&l.rows))
}

// best is the likeliest link of a span with that label, or the zero value if that is none.
func (l *links) best(words []string, span corpus.Span, label int) result.Link {
	candidates := l.linker.Candidates(strings.Join(words[span.Start:span.End], " "))
	scores := make([]float64, 1+len(candidates))
	for i, c := range candidates {
		linkFeatures(words, span.Start, span.End, c, func(feature []byte) {
			if row := l.features.Number(string(feature)); row >= 0 {
				scores[1+i] += float64(l.table.Row(row)[label])
			}
		})
	}
	best := floats.MaxIdx(scores)
	if best == 0 {
		return result.Link{}
	}
	return result.Link{Class: candidates[best-1].Class, Name: candidates[best-1].Name, Probability: math.Exp(scores[best] - floats.LogSumExp(scores))}
}

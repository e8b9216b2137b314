package scorer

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
	"github.com/trellis/trellis/lib/model"
	"github.com/trellis/trellis/lib/nn"
	"github.com/trellis/trellis/lib/result"
)

// Links lets a segment refer to an entry of a table of names, or to none, which scores 0. The training set does not say
// which, so the link is summed out. A segment with the label y gains
//
//	log(1 + Σ_{candidates c} exp(w[y]·f(segment, c))).
//
// Every feature has the entry's class in it and a weight for each label, and so also scores how well the two agree.
type Links struct {
	*rows
	linker           feature.Linker
	longest, outside int
	rowOf, open      nn.Input // each segment's row of candidates; 0 where a choice exists and -Inf elsewhere
}

// linkChoices is the size of a row: no link, and then the candidates.
const linkChoices = 1 + feature.MostCandidates

// Links declares the weights of links to the gazetteer.
func (f *Features) Links(b *model.Builder, s Segments) *Links {
	l := &Links{linker: feature.NewLinker(f.names), longest: s.Longest, outside: s.Outside}
	l.rows = f.rows(b, "links", s.Labels, func(i int, emit func([]byte)) {
		words := b.Examples[i].Words
		for _, segment := range s.Gold[i] {
			if segment.Label == s.Outside {
				continue
			}
			for _, c := range l.linker.Candidates(strings.Join(words[segment.Start:segment.End], " ")) {
				linkFeatures(words, segment.Start, segment.End, c, emit)
			}
		}
	})
	return l
}

// linkFeatures say how a mention matches an entry, how many rivals the entry has (its prior), and how it fits the context:
// by the word before, and by whether the rest of its name is in the sentence.
func linkFeatures(words []string, start, end int, c feature.Candidate, emit func(feature []byte)) {
	mention := strings.Join(words[start:end], " ")
	before := ""
	if start > 0 {
		before = feature.Normal(words[start-1])
	}
	completed := c.Alias != "whole"
	for word := range strings.FieldsSeq(c.Name) {
		completed = completed && slices.Contains(words, word)
	}
	caps := feature.Caps(mention)
	buffer := make([]byte, 0, 64)
	for _, f := range [...][4]string{
		{"alias", c.Alias},
		{"entry", c.Name},
		{"before", before},
		{"case", c.Alias, caps, strconv.FormatBool(strings.Contains(c.Name, mention))},
		{"width", c.Alias, caps, strconv.Itoa(min(end-start, 3))},
		{"rivals", c.Alias, caps, strconv.Itoa(bits.Len(uint(c.Rivals)))},
		{"completed", strconv.FormatBool(completed)},
	} {
		emit(spellFeature(buffer, c.Class, f[0], f[1], f[2], f[3]))
	}
}

// Feed gives a row to each segment that has candidates. All others share row 0, whose only choice is no link.
func (l *Links) Feed(b *nn.Batch) {
	var uses []nn.Use
	rowOf := make([]int32, b.Cells()*l.longest)
	counts := []int{0} // of each row's candidates
	for _, place := range b.Places {
		words := b.Examples[place.Example].Words
		lower := newLine(feature.Each(words, strings.ToLower))
		for start := range words {
			for width := range min(l.longest, len(words)-start) {
				candidates := l.linker.Candidates(lower.cut(start, start+width+1))
				for i, c := range candidates {
					cell := len(counts)*linkChoices + 1 + i
					linkFeatures(words, start, start+width+1, c, func(feature []byte) { uses = l.use(uses, b, cell, feature) })
				}
				if candidates != nil {
					rowOf[b.Cell(place, start)*l.longest+width] = int32(len(counts))
					counts = append(counts, len(candidates))
				}
			}
		}
	}
	size := nn.RoundUp(len(counts), b.Cells())
	counts = append(counts, make([]int, size-len(counts))...)
	open := make([]float32, size*linkChoices*l.size)
	for row, count := range counts {
		for choice := 1; choice < linkChoices; choice++ {
			for label := range l.size {
				if choice > count || label == l.outside {
					open[(row*linkChoices+choice)*l.size+label] = float32(math.Inf(-1))
				}
			}
		}
	}
	b.Rows(&l.input, l.table, uses, size, linkChoices)
	b.Floats(&l.open, open, size, linkChoices, l.size)
	b.Ints(&l.rowOf, rowOf, b.Steps, b.Lanes, l.longest)
}

// Encode gives each segment's gain, [steps, lanes, width-1, labels].
func (l *Links) Encode(p *nn.Pass) *graph.Node {
	return nn.Pick(loss.LogSumExp(graph.Add(l.rows.Encode(p), p.Input(&l.open)), 1), p.Input(&l.rowOf))
}

// Best is the likeliest link of a span with that label, or the zero value if that is none.
func (l *Links) Best(words []string, span corpus.Span, label int) result.Link {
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

package scorer

import (
	"strconv"
	"strings"

	"github.com/gomlx/gomlx/pkg/core/graph"

	"github.com/trellis/trellis/lib/feature"
	"github.com/trellis/trellis/lib/model"
	"github.com/trellis/trellis/lib/nn"
	"github.com/trellis/trellis/lib/structure/semimarkov"
	"github.com/trellis/trellis/lib/xla"
)

// This file is the sparse scores of segments. Its encoders give [steps, lanes, width-1, labels], by the cell of the first word.

// Segments are those that a semi-Markov model scores.
type Segments struct {
	Longest, Labels int
	Outside         int                    // the label of a word outside any span, or -1
	Gold            [][]semimarkov.Segment // of each training example
}

// OfSegments scores each segment by the features of its words, and by those of the whole of it.
func (f *Features) OfSegments(b *model.Builder, s Segments) []nn.Encoder {
	words := f.wordsOfSegments(b, s)
	whole := f.rows(b, "segments.sparse", s.Labels, func(i int, emit func([]byte)) {
		read := readSegments(b.Examples[i].Words)
		for _, segment := range s.Gold[i] {
			read.features(segment.Start, segment.End, emit)
		}
	})
	return []nn.Encoder{words, wholeSegments{whole, s.Longest}}
}

// wordsOfSegments gives each word's features a weight for each label and each of the places B, I, E and S:
//
//	score[i,i] = S[i],  score[i,j] = B[i] + Σ_{i<k<j} I[k] + E[j].
func (f *Features) wordsOfSegments(b *model.Builder, s Segments) nn.Encoder {
	const begin, inside, end, single = 0, 1, 2, 3
	longest := s.Longest
	labels := s.Labels
	return nn.Map(f.OfWords(b, "sparse", 4*labels), labels, func(_ *nn.Pass, x *graph.Node) *graph.Node {
		as := func(place, ahead int) *graph.Node {
			return xla.Delay(nn.Columns(x, place*labels, (place+1)*labels), -ahead)
		}
		scores := []*graph.Node{as(single, 0)}
		open := as(begin, 0)
		for last := 1; last < longest; last++ {
			scores = append(scores, graph.Add(open, as(end, last)))
			open = graph.Add(open, as(inside, last))
		}
		return graph.Stack(scores, 2)
	})
}

// wholeSegments has the features that no single word has.
type wholeSegments struct {
	*rows
	longest int
}

func (w wholeSegments) Feed(b *nn.Batch) {
	var uses []nn.Use
	for _, place := range b.Places {
		read := readSegments(b.Examples[place.Example].Words)
		for start := range place.Length {
			for width := range min(w.longest, place.Length-start) {
				cell := b.Cell(place, start)*w.longest + width
				read.features(start, start+width+1, func(feature []byte) { uses = w.use(uses, b, cell, feature) })
			}
		}
	}
	b.Rows(&w.input, w.table, uses, b.Steps, b.Lanes, w.longest)
}

// A line is symbols with spaces between them, from which any run is cut without a copy.
type line struct {
	text   string
	starts []int // of each symbol, and of one after the last
}

func newLine(symbols []string) line {
	l := line{strings.Join(symbols, " "), []int{0}}
	for i, symbol := range symbols {
		l.starts = append(l.starts, l.starts[i]+len(symbol)+1)
	}
	return l
}

// cut gives the symbols start to end-1, or "" if they are not all there.
func (l line) cut(start, end int) string {
	if start < 0 || end >= len(l.starts) {
		return ""
	}
	return l.text[l.starts[start] : l.starts[end]-1]
}

// A segmentReader gives the features of the runs of words of one sentence.
type segmentReader struct {
	lower, shapes line
	buffer        []byte
}

func readSegments(words []string) *segmentReader {
	return &segmentReader{lower: newLine(feature.Each(words, feature.Normal)), shapes: newLine(feature.Each(words, feature.Shape))}
}

// features are a segment's width, its words, their shapes, and the pair of words around it.
func (r *segmentReader) features(start, end int, emit func(feature []byte)) {
	for _, f := range [...][3]string{
		{"width", strconv.Itoa(end - start)},
		{"words", r.lower.cut(start, end)},
		{"shapes", r.shapes.cut(start, end)},
		{"between", r.lower.cut(start-1, start), r.lower.cut(end, end+1)},
	} {
		r.buffer = spellFeature(r.buffer, f[:]...)
		emit(r.buffer)
	}
}

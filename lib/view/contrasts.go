package view

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/trellis/trellis/lib/corpus"
	"github.com/trellis/trellis/lib/result"
)

// Contrasts shows each sentence once for each of its readings, and marks with ✗ what departs from the first reading.
// The spans of a reading may nest, but not cross.
func Contrasts(contrasts []result.Contrast) View {
	if len(contrasts) == 0 {
		return note("There are no sentences to show.")
	}
	views := make([]View, len(contrasts))
	for i, contrast := range contrasts {
		views[i] = contrastView(contrast)
	}
	return Stack(views...)
}

// A piece is a word, or a span that has its label for Text.
type piece struct {
	Text          string
	Marked, Wrong bool
	Inner         []piece
}

func contrastView(c result.Contrast) View {
	type line struct {
		Name, Verdict string
		Pieces        []piece
	}
	var lines []line
	var text grid
	for i, reading := range c.Lines {
		gold := c.Lines[0].Spans
		spans := slices.Clone(reading.Spans)
		var wrong, missed int
		for _, span := range reading.Spans {
			if !slices.Contains(gold, span) {
				wrong++
			}
		}
		for _, span := range gold {
			// A span that the reading has replaced with others is marked by those.
			if !slices.ContainsFunc(reading.Spans, func(s corpus.Span) bool { return s.Start < span.End && span.Start < s.End }) {
				spans = append(spans, corpus.Span{Start: span.Start, End: span.End, Label: "no " + span.Label})
			}
			if !slices.Contains(reading.Spans, span) {
				missed++
			}
		}
		slices.SortStableFunc(spans, func(a, b corpus.Span) int { return cmp.Or(a.Start-b.Start, b.End-a.End) })
		pieces, err := nest(c.Words, 0, len(c.Words), spans, gold)
		if err != nil {
			return failf("view.Contrasts: in the reading %q, %w", reading.Name, err)
		}
		var verdict string
		if wrong+missed > 0 {
			verdict = "✗ " + errorCounts(relabelled(reading.Spans, gold), wrong, missed)
		} else if i > 0 {
			verdict = "✓ all right"
		}
		lines = append(lines, line{reading.Name, verdict, pieces})
		text.Rows = append(text.Rows, cells(reading.Name, bracketed(pieces)))
	}
	return render("contrast", lines, text.String())
}

// relabelled counts the spans that have the ends of a gold span, but another label.
func relabelled(spans, gold []corpus.Span) (n int) {
	unmatched := slices.DeleteFunc(slices.Clone(gold), func(g corpus.Span) bool { return slices.Contains(spans, g) })
	for _, s := range spans {
		i := slices.IndexFunc(unmatched, func(g corpus.Span) bool { return g.Start == s.Start && g.End == s.End })
		if i >= 0 && !slices.Contains(gold, s) {
			unmatched, n = slices.Delete(unmatched, i, i+1), n+1
		}
	}
	return n
}

// errorCounts counts a wrong label once, though it makes one span wrong and leaves one missed.
func errorCounts(relabelled, wrong, missed int) string {
	var counts []string
	add := func(n int, what string) {
		if n > 0 {
			counts = append(counts, fmt.Sprint(n, " ", what))
		}
	}
	add(relabelled, "mislabelled")
	add(wrong-relabelled, "wrong")
	add(missed-relabelled, "missed")
	return strings.Join(counts, ", ")
}

// nest arranges words[from:to] under spans, which are sorted by their starts, the longer first.
func nest(words []string, from, to int, spans, gold []corpus.Span) (pieces []piece, err error) {
	for from < to || len(spans) > 0 {
		if len(spans) == 0 || from < min(spans[0].Start, to) {
			pieces = append(pieces, piece{Text: words[from]})
			from++
			continue
		}
		span := spans[0]
		if span.Start != from || span.End <= span.Start || span.End > to {
			return nil, fmt.Errorf("the span %s %d:%d is empty, crosses another or leaves the sentence", span.Label, span.Start, span.End)
		}
		within := 1
		for within < len(spans) && spans[within].Start < span.End {
			within++
		}
		inner, err := nest(words, from, span.End, spans[1:within], gold)
		if err != nil {
			return nil, err
		}
		pieces = append(pieces, piece{Text: span.Label, Marked: true, Wrong: !slices.Contains(gold, span), Inner: inner})
		from, spans = span.End, spans[within:]
	}
	return pieces, nil
}

func bracketed(pieces []piece) string {
	texts := make([]string, len(pieces))
	for i, p := range pieces {
		switch {
		case p.Wrong:
			texts[i] = "[✗" + p.Text + " " + bracketed(p.Inner) + "]"
		case p.Marked:
			texts[i] = "[" + p.Text + " " + bracketed(p.Inner) + "]"
		default:
			texts[i] = p.Text
		}
	}
	return strings.Join(texts, " ")
}

package view

import (
	"github.com/trellis/trellis/lib/corpus"
	"github.com/trellis/trellis/lib/result"
)

// Structure draws the best answer of an analysis, whatever its task: tags, spans, roles, arcs or phrases.
func Structure(a result.Analysis) View {
	switch {
	case a.Tree != nil:
		return Tree(a)
	case a.Heads != nil:
		return Arcs(a)
	case a.Frames == nil:
		return marked("", a.Tagging)
	case len(a.Frames) == 0:
		return remark("The sentence has no predicate. Mark one with asterisks, as in `Mira *sings*`.")
	}
	var frames []View
	for _, frame := range a.Frames {
		frames = append(frames, marked(a.Words[frame.Predicate], frame.Tagging))
	}
	return Stack(frames...)
}

// marked shows the words with their spans or, if the tags mark none, with their tags.
func marked(name string, t result.Tagging) View {
	var spans []corpus.Span
	for _, span := range t.Spans {
		spans = append(spans, span.Span)
	}
	if spans == nil {
		for _, span := range wordSpans(t.Tags) {
			if span.Label != "O" {
				spans = append(spans, span)
			}
		}
	}
	return contrastView(result.Contrast{Words: t.Words, Lines: []result.Reading{{Name: name, Spans: spans}}})
}

// TextForm is a box that holds text, and a button that asks the page's own address again with ?text= and what was typed.
func TextForm(text string) View { return render("form", text, text) }

// Listing is text in a fixed font, with its line breaks.
func Listing(text string) View { return render("listing", text, text) }

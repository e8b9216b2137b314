package model

import (
	"context"
	"fmt"
	"io"
	"strings"

	"github.com/trellis/trellis/lib/corpus"
	"github.com/trellis/trellis/lib/result"
)

// WriteAlternatives writes the k best answers for each sentence, and then a blank line. Tags and dependencies are
// tab-separated columns beside the words, under a line that gives their probabilities; a dependency is its head, a colon
// and its relation. Bracketed trees have a line each, after their probability and a tab.
func WriteAlternatives(ctx context.Context, w io.Writer, m Model, r *corpus.Reader, k int) error {
	return inLots(ctx, r, explaining(m, k), func(_ *corpus.Record, a result.Analysis) error {
		var text strings.Builder
		switch {
		case m.Record().Task == corpus.Constituency:
			for _, tree := range a.Trees {
				fmt.Fprintf(&text, "%.4g\t%s\n", tree.Probability, tree.Brackets)
			}
			text.WriteString("\n")
		case m.Record().Task == corpus.Dependency:
			writeColumns(&text, arcsAsTags(a))
		case len(a.Frames) == 0:
			writeColumns(&text, a.Tagging)
		}
		for _, frame := range a.Frames {
			fmt.Fprintf(&text, "# predicate %s\n", a.Words[frame.Predicate])
			writeColumns(&text, frame.Tagging)
		}
		_, err := io.WriteString(w, text.String())
		return err
	})
}

func arcsAsTags(a result.Analysis) result.Tagging {
	t := result.Tagging{Words: a.Words}
	for _, tree := range a.Trees {
		sequence := result.TagSequence{Probability: tree.Probability}
		for i, head := range tree.Heads {
			sequence.Tags = append(sequence.Tags, fmt.Sprintf("%d:%s", head, tree.Relations[i]))
		}
		t.Alternatives = append(t.Alternatives, sequence)
	}
	return t
}

func writeColumns(text *strings.Builder, t result.Tagging) {
	text.WriteString("# probability")
	for _, alternative := range t.Alternatives {
		fmt.Fprintf(text, "\t%.4g", alternative.Probability)
	}
	for i, word := range t.Words {
		text.WriteString("\n" + word)
		for _, alternative := range t.Alternatives {
			text.WriteString("\t" + alternative.Tags[i])
		}
	}
	text.WriteString("\n\n")
}

package predict

import (
	"context"
	"fmt"
	"io"
	"strings"

	"github.com/trellis/trellis/lib/corpus"
	"github.com/trellis/trellis/lib/model"
	"github.com/trellis/trellis/lib/result"
)

// WriteAlternatives writes the k best answers for each sentence, and then a blank line. Tags and dependencies are
// tab-separated columns beside the words, under a line that gives their probabilities; a dependency is its head, a colon
// and its relation. Bracketed trees have a line each, after their probability and a tab.
func WriteAlternatives(ctx context.Context, w io.Writer, m *model.Model, r *corpus.Reader, k int) error {
	return inChunks(ctx, r, explaining(m, k), func(_ *corpus.Record, a result.Analysis) error {
		var text strings.Builder
		switch {
		case a.Tree != nil:
			for _, tree := range a.Trees {
				fmt.Fprintf(&text, "%s\t%s\n", probability(a.Probability, tree.Probability), tree.Brackets)
			}
			text.WriteString("\n")
		case a.Heads != nil:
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

// probability writes that of an answer. It is _ if not even the best answer has one, as under the hinge loss.
func probability(best, own float64) string {
	if best == 0 {
		return "_"
	}
	return fmt.Sprintf("%.4g", own)
}

func arcsAsTags(a result.Analysis) result.Tagging {
	t := result.Tagging{Words: a.Words, Probability: a.Probability}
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
		text.WriteString("\t" + probability(t.Probability, alternative.Probability))
	}
	for i, word := range t.Words {
		text.WriteString("\n" + word)
		for _, alternative := range t.Alternatives {
			text.WriteString("\t" + alternative.Tags[i])
		}
	}
	text.WriteString("\n\n")
}

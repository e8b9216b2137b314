package metric

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/trellis/trellis/lib/corpus"
)

// A SpanReport is the result of scoring tags as spans.
type SpanReport struct {
	Tokens      int
	CorrectTags int
	Overall     Counts
	Labels      map[string]Counts
	IllFormed   int // predicted spans that break the scheme: repaired by the lenient reading, dropped by the strict
}

// CoNLLEval scores tags, one list a sentence, as conlleval does: a tag that cannot continue a span begins one.
// The scheme serves only to count the predicted spans that needed such a repair.
// A word whose gold tag is [corpus.Unannotated] is not counted, nor is a predicted span that covers one,
// except where what is annotated of it is a gold span.
func CoNLLEval(scheme corpus.Scheme, gold, predicted [][]string) (SpanReport, error) {
	return scoreTags(scheme, gold, predicted, corpus.Spans)
}

// StrictEval is CoNLLEval, but a span on either side counts only if it is written exactly as the scheme says.
func StrictEval(scheme corpus.Scheme, gold, predicted [][]string) (SpanReport, error) {
	return scoreTags(scheme, gold, predicted, scheme.Strict)
}

func scoreTags(scheme corpus.Scheme, gold, predicted [][]string, read func([]string) ([]corpus.Span, int)) (SpanReport, error) {
	if len(gold) != len(predicted) {
		return SpanReport{}, fmt.Errorf("the gold has %d sentences but the prediction has %d", len(gold), len(predicted))
	}
	r := SpanReport{Labels: map[string]Counts{}}
	for i := range gold {
		if len(gold[i]) != len(predicted[i]) {
			return SpanReport{}, fmt.Errorf("sentence %d: the gold has %d tags but the prediction has %d", i+1, len(gold[i]), len(predicted[i]))
		}
		correct, annotated := agreements(gold[i], predicted[i])
		r.Tokens += annotated
		r.CorrectTags += correct
		goldSpans, _ := read(gold[i])
		predictedSpans, _ := read(predicted[i])
		predictedSpans = judged(goldSpans, predictedSpans, func(word int) bool { return gold[i][word] != corpus.Unannotated })
		matchByLabel(r.Labels, goldSpans, predictedSpans, func(s corpus.Span) string { return s.Label })
		_, illFormed := scheme.Strict(predicted[i])
		r.IllFormed += illFormed
	}
	for _, counts := range r.Labels {
		r.Overall.add(counts)
	}
	return r, nil
}

// String is what conlleval prints. The last number of a label's row counts its predicted spans.
func (r SpanReport) String() string {
	var out strings.Builder
	figures := func(c Counts) string {
		s := c.Scores(F1)
		return fmt.Sprintf("precision: %6.2f%%; recall: %6.2f%%; FB1: %6.2f", s.Precision, s.Recall, s.F1)
	}
	fmt.Fprintf(&out, "processed %d tokens with %d phrases; found: %d phrases; correct: %d.\n",
		r.Tokens, r.Overall.Gold, r.Overall.Predicted, r.Overall.Correct)
	if r.Tokens > 0 {
		fmt.Fprintf(&out, "accuracy: %6.2f%%; %s\n", percent(r.CorrectTags, r.Tokens), figures(r.Overall))
	}
	for _, label := range slices.Sorted(maps.Keys(r.Labels)) {
		fmt.Fprintf(&out, "%17s: %s  %d\n", label, figures(r.Labels[label]), r.Labels[label].Predicted)
	}
	return out.String()
}

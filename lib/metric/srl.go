package metric

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/trellis/trellis/lib/corpus"
)

// An SRLReport is the result of scoring semantic roles.
type SRLReport struct {
	Sentences    int
	Propositions int // gold predicates
	Perfect      int // those with every argument right and none in excess
	Missing      int // those that the prediction lacks; their arguments count as missed
	Unexpected   int // predicted predicates that the gold lacks; the official scorer ignores them
	Overall      Counts
	Labels       map[string]Counts // with V, which Overall leaves out
}

// SRLEval scores frames as the CoNLL-2005 script srl-eval.pl does. Frames pair up by their predicate's position.
// A span C-X continues the nearest earlier X, or stands for X if there is none, and an argument is right only if
// its label and all its pieces are. R-X is a label of its own.
func SRLEval(gold, predicted []corpus.Sentence) (SRLReport, error) {
	var report SRLReport
	if err := checkPairs(corpus.SRL, gold, predicted); err != nil {
		return report, err
	}
	for i := range gold {
		report.add(gold[i], predicted[i])
	}
	return report, nil
}

func (r *SRLReport) add(gold, predicted corpus.Sentence) {
	if r.Labels == nil {
		r.Labels = map[string]Counts{}
	}
	r.Sentences++
	r.Unexpected += len(predicted.Frames)
	for _, frame := range gold.Frames {
		want, got := arguments(frame), []argument(nil)
		if i := slices.IndexFunc(predicted.Frames, func(f corpus.Frame) bool { return f.Predicate == frame.Predicate }); i >= 0 {
			got = arguments(predicted.Frames[i])
			r.Unexpected--
		} else {
			r.Missing++
		}
		matchByLabel(r.Labels, want, got, func(a argument) string { return a.label })
		isVerb := func(a argument) bool { return a.label == "V" }
		counts := match(slices.DeleteFunc(want, isVerb), slices.DeleteFunc(got, isVerb))
		r.Overall.add(counts)
		r.Propositions++
		if counts.Correct == max(counts.Gold, counts.Predicted) {
			r.Perfect++
		}
	}
}

// An argument is a label and the ends of its pieces, written out so that arguments compare with ==.
type argument struct {
	label, pieces string
	start, end    int // of the first piece
}

func arguments(frame corpus.Frame) []argument {
	var all []argument
	latest := map[string]int{}
	for _, span := range frame.Arguments {
		label, continues := strings.CutPrefix(span.Label, "C-")
		piece := fmt.Sprintf("[%d,%d)", span.Start, span.End)
		if i, ok := latest[label]; ok && continues {
			all[i].pieces += piece
			continue
		}
		latest[label] = len(all)
		all = append(all, argument{label, piece, span.Start, span.End})
	}
	return all
}

// String is what srl-eval.pl prints.
func (r SRLReport) String() string {
	var out strings.Builder
	row := func(label string, c Counts) {
		s := c.Scores(F1)
		fmt.Fprintf(&out, "%10s   %6d  %6d  %6d   %6.2f  %6.2f  %6.2f\n",
			label, c.Correct, c.Predicted-c.Correct, c.Gold-c.Correct, s.Precision, s.Recall, s.F1)
	}
	rule := strings.Repeat("-", 60) + "\n"
	fmt.Fprintf(&out, "Number of Sentences    :      %6d\n", r.Sentences)
	fmt.Fprintf(&out, "Number of Propositions :      %6d\n", r.Propositions)
	fmt.Fprintf(&out, "Percentage of perfect props : %6.2f\n\n", percent(r.Perfect, r.Propositions))
	out.WriteString("              corr.  excess  missed    prec.    rec.      F1\n" + rule)
	row("Overall", r.Overall)
	out.WriteString("----------\n")
	for _, label := range slices.Sorted(maps.Keys(r.Labels)) {
		if label != "V" {
			row(label, r.Labels[label])
		}
	}
	out.WriteString(rule)
	if counts, ok := r.Labels["V"]; ok {
		row("V", counts)
	}
	out.WriteString(rule)
	return out.String()
}

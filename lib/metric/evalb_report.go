package metric

import (
	"fmt"
	"math"
	"strings"
)

// A treeTotal adds up the rows of a report.
type treeTotal struct {
	treeResult
	byStatus                       [3]int
	complete, uncrossed, twoAtMost int // sentences
}

func totalOf(results []treeResult, longest int) treeTotal {
	var t treeTotal
	one := func(when bool) int {
		if when {
			return 1
		}
		return 0
	}
	for _, r := range results {
		if r.length > longest {
			continue
		}
		if t.byStatus[r.status]++; r.status == scored {
			t.add(r.Counts)
			t.crossing, t.words, t.tagsRight = t.crossing+r.crossing, t.words+r.words, t.tagsRight+r.tagsRight
			t.complete += one(r.Correct == max(r.Gold, r.Predicted))
			t.uncrossed += one(r.crossing == 0)
			t.twoAtMost += one(r.crossing <= 2)
		}
	}
	return t
}

// evalbReport is what EVALB prints with the parameters of COLLINS.prm.
func evalbReport(results []treeResult) string {
	const cutOff = 40
	var out strings.Builder
	rule := strings.Repeat("=", 76) + "\n"
	out.WriteString("  Sent.                        Matched  Bracket   Cross        Correct Tag\n")
	out.WriteString(" ID  Len.  Stat. Recal  Prec.  Bracket gold test Bracket Words  Tags Accracy\n" + rule)
	for i, r := range results {
		s := r.Scores(F1)
		fmt.Fprintf(&out, "%4d  %3d    %d  %6.2f %6.2f   %3d    %3d  %3d    %3d   %4d  %4d   %6.2f\n",
			i+1, r.length, r.status, s.Recall, s.Precision, r.Correct, r.Gold, r.Predicted, r.crossing, r.words, r.tagsRight, percent(r.tagsRight, r.words))
	}
	all := totalOf(results, math.MaxInt)
	s := all.Scores(F1)
	fmt.Fprintf(&out, "%s                %6.2f %6.2f %6d %5d %5d  %5d  %5d %5d   %6.2f\n=== Summary ===\n",
		rule, s.Recall, s.Precision, all.Correct, all.Gold, all.Predicted, all.crossing, all.words, all.tagsRight, percent(all.tagsRight, all.words))
	return out.String() + all.summary("All") + totalOf(results, cutOff).summary(fmt.Sprint("len<=", cutOff))
}

func (t treeTotal) summary(title string) string {
	s, valid := t.Scores(F1), t.byStatus[scored]
	return fmt.Sprintf(`
-- %s --
Number of sentence        = %6d
Number of Error sentence  = %6d
Number of Skip  sentence  = %6d
Number of Valid sentence  = %6d
Bracketing Recall         = %6.2f
Bracketing Precision      = %6.2f
Bracketing FMeasure       = %6.2f
Complete match            = %6.2f
Average crossing          = %6.2f
No crossing               = %6.2f
2 or less crossing        = %6.2f
Tagging accuracy          = %6.2f
`, title, valid+t.byStatus[mismatched]+t.byStatus[unparsed], t.byStatus[mismatched], t.byStatus[unparsed], valid, s.Recall, s.Precision, s.F1,
		percent(t.complete, valid), float64(t.crossing)/float64(max(valid, 1)), percent(t.uncrossed, valid), percent(t.twoAtMost, valid), percent(t.tagsRight, t.words))
}

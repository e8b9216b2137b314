package view_test

import (
	"strings"
	"testing"

	"github.com/trellis/trellis/lib/corpus"
	"github.com/trellis/trellis/lib/result"
	"github.com/trellis/trellis/lib/view"
)

func TestAnAnalysisIsDrawnWithAndWithoutProbabilities(t *testing.T) {
	var a result.Analysis
	a.Words = []string{"dogs", "bark"}
	a.Tags = []string{"N", "V"}
	a.TagSet = []string{"D", "N", "V"}
	a.Marginals = [][]float64{{0.25, 0.75, 0}, {0, 0, 1}}
	a.Heads = []int{2, 0}
	a.HeadMarginals = [][]float64{{0.25, 0, 0.75}, {0.75, 0.25, 0}}
	a.Tree = &corpus.Tree{Label: "S", Children: []*corpus.Tree{{Label: "N", Word: "dogs"}, {Label: "V", Word: "bark"}}}
	a.Spans = []result.ProbableSpan{{Span: corpus.Span{End: 2, Label: "S"}, Probability: 0.75}}
	for _, probable := range []bool{true, false} {
		if !probable {
			a.DropProbabilities()
		}
		for name, v := range map[string]view.View{"trellis": view.Trellis(a), "arcs": view.Arcs(a), "tree": view.Tree(a)} {
			drawn := strings.Join(shown(t, v), "\n")
			if !strings.Contains(drawn, "bark") || strings.Contains(drawn, "0.75") != probable || strings.Contains(drawn, "0.00\n") {
				t.Errorf("the %s, with probabilities %v, is %s", name, probable, drawn)
			}
		}
	}
}

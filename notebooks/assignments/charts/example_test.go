package charts_test

import (
	"fmt"
	"testing"

	"github.com/trellis/trellis/data"
	"github.com/trellis/trellis/lib/corpus"
	"github.com/trellis/trellis/notebooks/assignments/charts"
)

func ExampleLabels() {
	leaves := []*corpus.Tree{{Label: "DT", Word: "the"}, {Label: "JJ", Word: "old"}, {Label: "NN", Word: "owl"}}
	tree := &corpus.Tree{Label: "TOP", Children: []*corpus.Tree{{Label: "NP", Children: leaves}}}
	labels := charts.LabelsOf([]corpus.Sentence{{Tree: tree}})
	fmt.Printf("%q %v\n", labels, labels.Spans(tree))
	// Output: ["" "TOP+NP"] [{0 3 1} {0 1 0} {1 3 0} {1 2 0} {2 3 0}]
}

func TestSpansGiveTheTreeBack(t *testing.T) {
	sentences := data.MustFor("toy", corpus.Constituency).Dev
	labels := charts.LabelsOf(sentences)
	for _, s := range sentences {
		spans := labels.Spans(s.Tree)
		if back := labels.Tree(spans, s.Tree.Leaves()); len(spans) != 2*len(s.Words)-1 || back.String() != s.Tree.String() {
			t.Fatalf("%v came back from %d spans as %v", s.Tree, len(spans), back)
		}
	}
}

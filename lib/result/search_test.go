package result_test

import (
	"errors"
	"fmt"
	"log"
	"testing"

	"github.com/trellis/trellis/lib/corpus"
	"github.com/trellis/trellis/lib/result"
	"github.com/trellis/trellis/lib/transition"
)

func ExampleDerivationOf() {
	gold := corpus.Sentence{Words: []string{"He", "does", "it"}, Heads: []int{2, 0, 2}, Relations: []string{"nsubj", "root", "obj"}}
	parser := transition.NewArcHybrid(transition.RelationsOf([]corpus.Sentence{gold}))
	actions, err := parser.Oracle(gold)
	if err != nil {
		log.Fatal(err)
	}
	steps, err := result.DerivationOf(parser, gold.Words, actions)
	if err != nil {
		log.Fatal(err)
	}
	for _, step := range steps {
		fmt.Printf("%v %v %q %q\n", step.Stack, step.Buffer, step.Action, step.Builds)
	}
	// Output:
	// [] [He does it] "SHIFT" ""
	// [He] [does it] "LEFT-ARC-nsubj" "He ← does"
	// [] [does it] "SHIFT" ""
	// [does] [it] "SHIFT" ""
	// [does it] [] "RIGHT-ARC-obj" "does → it"
	// [does] [] "END" "ROOT → does"
	// [does] [] "" ""
}

func ExampleBeamOf() {
	system, err := transition.NewTagging([]string{"N", "V"}, transition.Allowed{})
	if err != nil {
		log.Fatal(err)
	}
	// V after N scores 3, and any other V scores 1.
	scorer := func(items []transition.Item[transition.Prefix], scores []float64) error {
		for i, item := range items {
			if scores[2*i+1] = 1; item.Action == 0 {
				scores[2*i+1] = 3
			}
		}
		return nil
	}
	found, err := transition.Beam[transition.Prefix]{System: system, Scorer: scorer, Width: 2, Trace: true}.Decode([]int{2})
	if err != nil {
		log.Fatal(err)
	}
	for _, items := range result.BeamOf(system, found[0].Trace) {
		fmt.Println(items)
	}
	// Output:
	// [{V 1 0 false false} {N 0 0 false false}]
	// [{V 3 1 false false} {V 2 0 false false}]
}

func TestDerivationOfRefusesActionsThatStopShort(t *testing.T) {
	_, err := result.DerivationOf(transition.NewArcStandard(transition.Relations{}), []string{"a", "b"}, []int{0})
	if !errors.Is(err, transition.ErrIllegal) {
		t.Errorf("got %v", err)
	}
}

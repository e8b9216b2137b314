package transition_test

import (
	"fmt"
	"log"

	"github.com/trellis/trellis/lib/corpus"
	"github.com/trellis/trellis/lib/transition"
)

var pen = corpus.Sentence{
	Words:     []string{"He", "gave", "her", "a", "pen"},
	Heads:     []int{2, 0, 2, 5, 2},
	Relations: []string{"SUBJ", "ROOT", "IOBJ", "DET", "DOBJ"},
}

// The ten steps of the lecture's slides.
func ExampleArcStandard() {
	parser := transition.NewArcStandard(transition.RelationsOf([]corpus.Sentence{pen}))
	actions, err := parser.Oracle(pen)
	if err != nil {
		log.Fatal(err)
	}
	c := parser.Start(len(pen.Words))
	for _, action := range actions {
		var stack []string
		for i := c.StackLen() - 1; i >= 0; i-- {
			stack = append(stack, pen.Words[c.Stack(i).Word()-1])
		}
		fmt.Println(stack, pen.Words[len(pen.Words)-c.BufferLen():], parser.Name(action))
		c = parser.Apply(c, action)
	}
	fmt.Println(parser.Tree(c))
	// Output:
	// [] [He gave her a pen] SHIFT
	// [He] [gave her a pen] SHIFT
	// [He gave] [her a pen] LEFT-ARC-SUBJ
	// [gave] [her a pen] SHIFT
	// [gave her] [a pen] RIGHT-ARC-IOBJ
	// [gave] [a pen] SHIFT
	// [gave a] [pen] SHIFT
	// [gave a pen] [] LEFT-ARC-DET
	// [gave pen] [] RIGHT-ARC-DOBJ
	// [gave] [] END
	// [2 0 2 5 2] [SUBJ ROOT IOBJ DET DOBJ]
}

// With "He" on the stack, shifting "gave" loses both its subject and its place as the root.
func ExampleDynamicOracle() {
	parser := transition.NewArcHybrid(transition.Relations{})
	oracle, err := parser.DynamicOracle(pen)
	if err != nil {
		log.Fatal(err)
	}
	c := parser.Apply(parser.Start(len(pen.Words)), 0)
	costs := oracle.Costs(nil, c)
	for _, action := range parser.Legal(nil, c) {
		fmt.Println(parser.Name(action), costs[action])
	}
	// Output:
	// SHIFT 2
	// LEFT-ARC 0
}

func ExampleLift() {
	heads := []int{3, 0, 2} // the arc from 3 to 1 passes over the root
	fmt.Println(transition.CheckProjective(heads))
	fmt.Println(transition.Lift(heads))
	// Output:
	// tree is not projective: the arc from word 3 to word 1
	// [2 0 2] 1 <nil>
}

// bio tags two words with O, B and I, where I may neither start a sentence nor follow O.
func bio() (*transition.Tagging, transition.Scorer[transition.Prefix]) {
	tagging, err := transition.NewTagging([]string{"O", "B", "I"}, transition.Allowed{
		Start: []bool{true, true, false},
		Next:  [][]bool{{true, true, false}, {true, true, true}, {true, true, true}},
	})
	if err != nil {
		log.Fatal(err)
	}
	emissions := [][]float64{{2, 1, 0}, {0, 0, 3}}
	return tagging, func(items []transition.Item[transition.Prefix], scores []float64) error {
		for row, item := range items {
			copy(scores[3*row:], emissions[item.State.Len()])
		}
		return nil
	}
}

// Greedy search takes O first and can no longer reach I. Five of the nine sequences are legal.
func ExampleBeam_Decode() {
	tagging, scorer := bio()
	for _, width := range []int{1, 9} {
		beam := transition.Beam[transition.Prefix]{System: tagging, Scorer: scorer, Width: width}
		results, err := beam.Decode([]int{2})
		if err != nil {
			log.Fatal(err)
		}
		for _, h := range results[0].Best {
			fmt.Println("width", width, tagging.Tags(h.State), h.Score)
		}
	}
	// Output:
	// width 1 [O O] 2
	// width 9 [B I] 4
	// width 9 [O O] 2
	// width 9 [O B] 2
	// width 9 [B O] 1
	// width 9 [B B] 1
}

// Gold falls off a beam of one at the first word, so the loss is log(e² + e¹) − 1.
func ExampleBeam_Likelihood() {
	tagging, scorer := bio()
	gold, err := tagging.Oracle([]string{"B", "I"})
	if err != nil {
		log.Fatal(err)
	}
	beam := transition.Beam[transition.Prefix]{System: tagging, Scorer: scorer, Width: 1}
	updates, err := beam.Likelihood([]int{2}, [][]int{gold})
	if err != nil {
		log.Fatal(err)
	}
	u := updates[0]
	fmt.Printf("loss %.4f after %d step, early %v\n", u.Loss, u.Steps, u.Early)
	for _, term := range u.Signal {
		fmt.Printf("word %d, tag %s: %+.4f\n", u.Nodes[term.Node].State.Len(), tagging.Name(term.Action), term.Weight)
	}
	// Output:
	// loss 1.3133 after 1 step, early true
	// word 0, tag O: +0.7311
	// word 0, tag B: -0.7311
}

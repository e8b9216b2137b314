package head

import (
	"math"
	"slices"
	"testing"

	"github.com/trellis/trellis/lib/corpus"
	"github.com/trellis/trellis/lib/internal/modeltest"
	"github.com/trellis/trellis/lib/model"
	"github.com/trellis/trellis/lib/nn"
	"github.com/trellis/trellis/lib/scorer"
	"github.com/trellis/trellis/lib/task"
	"github.com/trellis/trellis/lib/train"
)

// A listed tree is its parts, which are arcs or phrases, and its probability.
type listed struct {
	parts       []corpus.Span
	probability float64
}

// risk is the number of parts that an answer is expected to have wrong or to miss, times the sum of the probabilities.
func risk(answer []corpus.Span, all []listed) (total float64) {
	for _, tree := range all {
		differences := len(answer) + len(tree.parts)
		for _, part := range answer {
			if slices.Contains(tree.parts, part) {
				differences -= 2
			}
		}
		total += tree.probability * float64(differences)
	}
	return total
}

// checkRisk fails if a tree has less risk than the answer. It reports whether the most probable one has more.
func checkRisk(t *testing.T, answer []corpus.Span, all []listed) (beatsBest bool) {
	own := risk(answer, all)
	best := all[0]
	for _, tree := range all {
		if other := risk(tree.parts, all); other < own-1e-6 {
			t.Fatalf("%v has the risk %v, and the answer %v has %v", tree.parts, other, answer, own)
		}
		if tree.probability > best.probability {
			best = tree
		}
	}
	return risk(best.parts, all) > own+1e-6
}

func packed(sentences []corpus.Sentence) *nn.Batch {
	examples := nn.Examples(sentences)
	return nn.NewBatch(train.Pack(nn.Lengths(examples), 48, nil)[0], examples, nil)
}

func TestNoDependencyTreeHasLessRiskThanTheAnswer(t *testing.T) {
	c := &corpus.Corpus{Task: corpus.Dependency}
	for _, text := range []string{"a b c d", "d c b a", "b a d c", "c a a d", "d d b c", "a c b b"} {
		c.Train = append(c.Train, modeltest.Parsed(text, 2, 0, 2, 3))
	}
	c.Dev = c.Train
	m, output := modeltest.Probe(t, overWindow(UsualArcs(scorer.Bilinear{}), "tags=none min-risk=true"), c)
	m.Randomise(0.5)
	arcs := func(heads []int) (parts []corpus.Span) {
		for word, head := range heads {
			parts = append(parts, corpus.Span{Start: head, End: word})
		}
		return parts
	}
	differs := false
	for _, a := range must(output.Decode(packed(c.Train), 100)) {
		var all []listed
		for _, tree := range a.Trees {
			all = append(all, listed{arcs(tree.Heads), tree.Probability})
		}
		differs = checkRisk(t, arcs(a.Heads), all) || differs
	}
	if !differs {
		t.Error("every answer is the most probable tree")
	}
	modeltest.Refused(t, overWindow(UsualArcs(scorer.Bilinear{}), "tags=none loss=hinge min-risk=true"), c, "needs probabilities")
}

func TestBothLossesOfSpansTakeBothDecoders(t *testing.T) {
	treebank := modeltest.Trees(t, "(TOP (S (VB Go) (NP (NN home) (. !))))\n(TOP (S (NP (NN home) (VB Go)) (. !)))\n(TOP (S (. !) (NP (NN home) (VB Go))))")
	b := packed(must(task.Treebank(treebank.Train)))
	for _, settings := range []string{"loss=sll min-risk=true", "loss=wll min-risk=true", "loss=wll best-tree=true"} {
		m, output := modeltest.Probe(t, overWindow(Spans{}, "top=4 tags=gold tag-embedding=0 "+settings), treebank)
		m.Randomise(0.5)
		o := output.(*spansOutput)
		plain := must(o.read(b, 0))
		differs := false
		for i, r := range must(o.read(b, 100_000)) {
			answer := plain[i].trees[0].Phrases
			if !slices.Equal(answer, r.trees[0].Phrases) {
				t.Errorf("%s: the answer is %v, and with probabilities %v", settings, answer, r.trees[0].Phrases)
			}
			var all []listed
			for _, tree := range r.trees {
				all = append(all, listed{tree.Phrases, math.Exp(tree.Score)})
			}
			if o.minRisk {
				differs = checkRisk(t, answer, all) || differs
			} else if r.trees[0].Score < r.trees[1].Score-1e-6 {
				t.Errorf("%s: %v is more probable than the answer", settings, r.trees[1].Phrases)
			}
		}
		if o.minRisk && !differs {
			t.Errorf("%s: every answer is the most probable tree", settings)
		}
	}
	modeltest.Refused(t, overWindow(Spans{Loss: model.Hinge}, "min-risk=true"), treebank, "needs probabilities")
}

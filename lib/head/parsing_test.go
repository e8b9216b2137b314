package head

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/trellis/trellis/lib/corpus"
	"github.com/trellis/trellis/lib/grammar"
	"github.com/trellis/trellis/lib/internal/modeltest"
	"github.com/trellis/trellis/lib/loss"
	"github.com/trellis/trellis/lib/model"
	"github.com/trellis/trellis/lib/nn"
	"github.com/trellis/trellis/lib/scorer"
	"github.com/trellis/trellis/lib/structure/siblings"
	"github.com/trellis/trellis/lib/task"
	"github.com/trellis/trellis/lib/train"
)

// The list of all trees gives every probability again, and the training loss, which takes another route.
func TestProbabilitiesEqualSumsOverAllTrees(t *testing.T) {
	treebank := modeltest.Trees(t, "(TOP (S (VP (VB Go) (NP (NN home))) (. !)))\n(TOP (S (VP (VB Go))))\n(TOP (UH Oh))\n(TOP (S (VB Go) (NP (NN home) (. !))))")
	sentences := must(task.Treebank(treebank.Train))
	for name, recipe := range map[string]model.Recipe{
		"crf":   overWindow(Spans{}, "top=4 tags=gold tag-embedding=0"),
		"local": overWindow(Spans{}, "top=4 tags=gold tag-embedding=0 loss=wll"),
		"pcfg":  modeltest.Tiny(model.Recipe{Head: PCFG{}}, "siblings=2 tags=gold"),
	} {
		m, output := modeltest.Probe(t, recipe, treebank)
		read := output.(interface {
			read(b *nn.Batch, k int) ([]reading, error)
		}).read
		examples := nn.Examples(sentences)
		b := nn.NewBatch(train.Pack(nn.Lengths(examples), 48, nil)[0], examples, nil)
		goldLoss := 0.0
		for i, r := range must(read(b, 100_000)) {
			s := sentences[b.Places[i].Example]
			total := 0.0
			var sums reading
			for _, tree := range r.trees {
				total += math.Exp(tree.Score)
				if task.TreeOf(tree.Phrases, &s).String() == s.Tree.String() {
					goldLoss -= tree.Score
				}
				for _, phrase := range tree.Phrases {
					sums.mark(phrase, math.Exp(tree.Score))
				}
			}
			if leaks := name == "local" && len(s.Words) > 2; leaks != (math.Abs(total-1) > 1e-6) {
				t.Errorf("%s: the trees of %q have the probability %v", name, s.Words, total)
			}
			for _, span := range r.spans() {
				if name != "local" && math.Abs(span.Probability-sums.marginals[span.Span]) > 1e-5 {
					t.Errorf("%s: got %+v, want %v", name, span, sums.marginals[span.Span])
				}
			}
		}
		if got := must(m.Step(0)); math.Abs(got-goldLoss) > 1e-3 || got == 0 {
			t.Errorf("%s: the loss is %v, and the gold trees' probabilities give %v", name, got, goldLoss)
		}
	}
}

// freeScores give each part of a forest a weight of its own.
type freeScores struct{ values, gradient []float32 }

func (f freeScores) Add(scores []float64) {
	for i := range scores {
		scores[i] += float64(f.values[i])
	}
}

func (f freeScores) Back(gradient []float64) {
	for i, g := range gradient {
		f.gradient[i] += float32(g)
	}
}

func TestTheGradientOfAForestsLossEqualsFiniteDifferences(t *testing.T) {
	toy := modeltest.Toy(t, corpus.Constituency, 40)
	examples := nn.Examples(must(task.Treebank(toy.Train)))
	for _, settings := range []string{"loss=sll", "loss=hinge"} {
		_, output := modeltest.Probe(t, modeltest.Tiny(model.Recipe{Head: Rules{}}, "sparse=true tags=gold "+settings), toy)
		o := output.(*rulesOutput)
		var forests []*grammar.Forest
		size := 0
		for i, e := range examples[:20] {
			forests = append(forests, must(o.prune(e, true)))
			size += forests[i].Size()
		}
		all := freeScores{make([]float32, size), make([]float32, size)}
		nn.Uniform(0.5)(all.values, rand.New(rand.NewPCG(1, 1)))
		var term []scorer.ForestScores
		start := 0
		for _, f := range forests {
			term = append(term, freeScores{all.values[start:], all.gradient[start:]})
			start += f.Size()
		}
		objective := func() float64 { return must(o.objective(forests, [][]scorer.ForestScores{term})) }
		objective()
		modeltest.CheckSlopes(t, settings, all.values, slices.Clone(all.gradient), objective)
	}
}

func TestTheSiblingGradientEqualsFiniteDifferences(t *testing.T) {
	b := nn.NewBatch(train.Grid{Steps: 5, Lanes: 1, Places: []train.Place{{Start: 1, Length: 4}}}, nil, nil)
	space := trees{siblings.Space{Length: 4}, b, b.Places[0]}
	values := make([]float32, 5*6+5*3*siblingRank)
	nn.Uniform(0.5)(values, rand.New(rand.NewPCG(1, 2)))
	crf := loss.CRF(space, must(space.Parts([]int{0, 1, 1, 1})))
	signal := make([]float64, space.Size())
	must(crf(space.scores(values), signal))
	gradient := make([]float32, len(values))
	space.backward(values, signal, gradient)
	for i, old := range values {
		values[i] = old + 0.01
		above := must(crf(space.scores(values), signal))
		values[i] = old - 0.01
		below := must(crf(space.scores(values), signal))
		values[i] = old
		if slope := (above - below) / 0.02; math.Abs(slope-float64(gradient[i])) > 1e-3 {
			t.Fatalf("value %d has the gradient %v, and the slope %v", i, gradient[i], slope)
		}
	}
}

func TestAnArcCostsTheVotesThatItLacks(t *testing.T) {
	cost := make([]float64, 9)
	votes{{2, 0}, {2, 0}, {2, 1}, {0, 1}}.discount(cost, []int{2, 0})
	if fromRoot, split, gold := cost[0*3+1], cost[1*3+2], cost[2*3+1]; fromRoot != 0.5 || split != 0 || gold != 0 {
		t.Errorf("the costs are %v", cost)
	}
}

func TestTheTeachersAreScoredAloneAndByVote(t *testing.T) {
	all := []votes{{{2, 0}, {0, 0}, {2, 1}}}
	note := describeVotes(all, []corpus.Sentence{{Heads: []int{2, 0}}})
	if !strings.Contains(note, "66.67% of the heads alone, and 100.00% by vote") {
		t.Error(note)
	}
	note = describeVotes(all, []corpus.Sentence{{Heads: []int{2, corpus.UnknownHead}}})
	if !strings.Contains(note, "66.67% of the heads alone, and 100.00% by vote") {
		t.Errorf("an unknown head counts against them: %s", note)
	}
}

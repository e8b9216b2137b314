package scorer

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/trellis/trellis/lib/corpus"
	"github.com/trellis/trellis/lib/encoder"
	"github.com/trellis/trellis/lib/grammar"
	"github.com/trellis/trellis/lib/guess"
	"github.com/trellis/trellis/lib/internal/modeltest"
	"github.com/trellis/trellis/lib/model"
	"github.com/trellis/trellis/lib/nn"
	"github.com/trellis/trellis/lib/task"
	"github.com/trellis/trellis/lib/train"
	"github.com/trellis/trellis/lib/transition"
)

func must[T any](value T, err error) T { return modeltest.Must(value, err) }

// firstBatch is the first 48 cells of the training set.
func firstBatch(examples []nn.Example) *nn.Batch {
	return nn.NewBatch(train.Pack(nn.Lengths(examples), 48, nil)[0], examples, nil)
}

// overTrees runs a function with the builder of a constituency parser for some of toy's trees.
func overTrees(t *testing.T, sentences int, build func(b *model.Builder)) modeltest.Trial {
	toy := modeltest.Toy(t, corpus.Constituency, sentences)
	return modeltest.Build(t, model.Recipe{}, toy, func(b *model.Builder, _ model.Encoder) model.Output {
		b.Learn(task.Constituents{}, guess.ForParser(b, guess.GoldTags, must(task.Treebank(toy.Train))))
		build(b)
		return nil
	})
}

// forestsOf declares a grammar, and gives a batch with all its trees.
func forestsOf(b *model.Builder) (pruner *grammar.Pruner, batch *nn.Batch, forests []*grammar.Forest) {
	pruner = must(grammar.New(b.Network, grammar.Settings{}, b.Examples))
	batch = firstBatch(b.Examples)
	for _, place := range batch.Places {
		forests = append(forests, must(pruner.Prune(b.Examples[place.Example], true)))
	}
	return pruner, batch, forests
}

func random(values []float32, limit float64) []float32 {
	nn.Uniform(limit)(values, rand.New(rand.NewPCG(1, 1)))
	return values
}

func TestTheGradientsOfRulesEqualFiniteDifferences(t *testing.T) {
	overTrees(t, 40, func(b *model.Builder) {
		pruner, batch, forests := forestsOf(b)
		dense := Anchors{Hidden: 4, Boundaries: true}.Build(b, encoder.Words{Size: 4}, pruner.Grammar).(*anchorScorer)
		sparse := Surface{Common: 20}.Build(b, nil, pruner.Grammar).(*surfaceScorer)
		values := random(make([]float32, (3*batch.Cells()+pruner.Rows())*dense.size), 0.5)
		random(sparse.weights, 0.5)
		for name, l := range map[string]model.Loss{"sll": model.SLL, "hinge": model.Hinge} {
			gradient := make([]float32, len(values))
			objective := func() (total float64) {
				terms := [][]ForestScores{dense.of(batch, forests, values, gradient), must(sparse.Score(batch, forests))}
				for i, f := range forests {
					scores := make([]float64, f.Size())
					signal := make([]float64, f.Size())
					terms[0][i].Add(scores)
					terms[1][i].Add(scores)
					total += must(l.Objective(f.Space, f.Gold)(scores, signal))
					terms[0][i].Back(signal)
					terms[1][i].Back(signal)
				}
				return total
			}
			clear(sparse.gradient)
			objective()
			ofSparse := slices.Clone(sparse.gradient)
			modeltest.CheckSlopes(t, "dense, "+name, values, slices.Clone(gradient), objective)
			modeltest.CheckSlopes(t, "sparse, "+name, sparse.weights, ofSparse, objective)
		}
	})
}

func TestBackPropagationThroughStructureEqualsFiniteDifferences(t *testing.T) {
	overTrees(t, 40, func(b *model.Builder) {
		pruner, batch, forests := forestsOf(b)
		g := Vectors{Size: 4, Candidates: 20}.Build(b, encoder.Words{Size: 4}, pruner)
		var lists []*Shortlist
		for _, f := range forests {
			lists = append(lists, must(g.Shortlist(f)))
		}
		values := random(make([]float32, batch.Cells()*g.Size+(1+len(g.matrix))*g.matrixSize()), 1.5) // so that the vectors overrule the PCFG
		gradient := make([]float32, len(values))
		g.hingeLoss(batch, lists, values, gradient)
		modeltest.CheckSlopes(t, "vectors", values, gradient, func() float64 { return g.hingeLoss(batch, lists, values, make([]float32, len(values))) })
	})
}

// With all weights 0 every choice is uniform, so a tree's score counts its actions and words, whatever it shares with others.
func TestAnRNNGScoresEachActionAndWordOnce(t *testing.T) {
	for _, compose := range []bool{true, false} {
		var g *rnng
		var list []numberedTree
		m := overTrees(t, 120, func(b *model.Builder) { // more than one script holds
			g = RNNG{State: 4, Compose: compose, Common: 20}.Build(b).(*rnng)
			for i, e := range b.Examples {
				list = append(list, numberedTree{i, e.Tree}, numberedTree{i, task.TreeOf(task.Phrases(e.Tree)[1:], e.Sentence)})
			}
		})
		together := must(g.score(list))
		if alone := must(g.score(list[7:8])); math.Abs(alone[0]-together[7]) > 1e-3 {
			t.Errorf("compose=%v: a tree scores %v alone and %v among others", compose, alone[0], together[7])
		}
		m.Edit(func(array train.Array) { clear(array.Values) })
		for i, got := range must(g.score(list)) {
			words := float64(len(list[i].Leaves()))
			actions := 2*float64(strings.Count(list[i].String(), "(")) - words
			want := -actions*math.Log(float64(g.reduce()+1)) - words*math.Log(float64(len(g.words.Symbols())))
			if math.Abs(got-want) > 1e-3 {
				t.Fatalf("compose=%v: %v scores %v, want %v", compose, list[i].Tree, got, want)
			}
		}
	}
}

// A search and a replay compute the stack LSTM's scores by different routes, which must agree at every state.
func TestTheStackLSTMScoresAlikeStepByStepAndInOneGraph(t *testing.T) {
	trees := []corpus.Sentence{modeltest.Parsed("He gave her a pen", 2, 0, 2, 5, 2), modeltest.Parsed("a very old owl", 4, 3, 4, 0), modeltest.Parsed("Oh", 0)}
	relations := task.Relations(trees)
	for _, system := range []transition.Parser{transition.NewArcStandard(relations), transition.NewArcHybrid(relations)} {
		var s *stackStepper
		var replay *nn.Computation
		modeltest.Build(t, model.Recipe{}, &corpus.Corpus{Task: corpus.Dependency, Train: trees}, func(b *model.Builder, _ model.Encoder) model.Output {
			b.Learn(task.Dependencies{}, trees)
			network := StackLSTM{Hidden: 5, Layers: 2, Top: 32, Activation: nn.ReLUActivation}
			s = network.Build(b, encoder.Words{Size: 16}, Parser{Parser: system, Relations: 1}).(*stackStepper)
			replay = b.Compute(s.replay)
			return nil
		})
		examples := nn.Examples(trees)
		b := nn.NewBatch(train.PackInOne(6, 1, nn.Lengths(examples)), examples, nil)
		s.Feed(b)
		score := must(s.Start(b))
		paths := NewPaths(b, system.Actions())
		for i, place := range b.Places {
			state := State{Sentence: i, State: system.Start(place.Length), Action: transition.None}
			for step, action := range must(system.Oracle(trees[place.Example])) {
				paths.Add(state)
				state = State{Sentence: i, State: system.Apply(state.State, action), Step: step + 1, Action: action}
			}
		}
		s.feedPaths(b, paths)
		replayed := must(replay.Values(b))[0]
		for _, place := range paths.Places {
			for step := range place.Length {
				cell := paths.Cell(place, step)
				state := paths.States[cell]
				state.Parent = min(step-1, 0)
				scores := make([]float64, paths.Actions)
				must(0, score([]State{state}, scores))
				for action, got := range scores {
					if want := replayed[cell*paths.Actions+action]; !(math.Abs(got-float64(want)) < 1e-5) || want == 0 {
						t.Fatalf("%T, sentence %d, step %d: the search gives %v, and the replay %v", system, place.Example, step, got, want)
					}
				}
			}
		}
	}
}

func TestAReplayHasTheDropoutThatItsSearchHad(t *testing.T) {
	trees := []corpus.Sentence{modeltest.Parsed("He gave her a pen", 2, 0, 2, 5, 2), modeltest.Parsed("a very old owl", 4, 3, 4, 0)}
	system := transition.NewArcStandard(task.Relations(trees))
	var s *slotStepper
	modeltest.Build(t, model.Recipe{}, &corpus.Corpus{Task: corpus.Dependency, Train: trees}, func(b *model.Builder, _ model.Encoder) model.Output {
		b.Learn(task.Dependencies{}, trees)
		network := FourSlots()
		network.Depth = 2
		s = network.Build(b, encoder.Words{Size: 16}, Parser{Parser: system, Relations: 1}).(*slotStepper)
		return nil
	})
	examples := nn.Examples(trees)
	// search gives the score of one action in the second sentence's first state, and the signal that asks for it.
	search := func(rng *rand.Rand) (*nn.Batch, float64, Signal) {
		b := nn.NewBatch(train.PackInOne(6, 1, nn.Lengths(examples)), examples, rng)
		s.Feed(b)
		states := []State{{Sentence: 0, State: system.Start(b.Places[0].Length)}, {Sentence: 1, State: system.Start(b.Places[1].Length)}}
		scores := make([]float64, len(states)*s.actions)
		must(0, must(s.Start(b))(states, scores))
		return b, scores[s.actions], Signal{States: states[1:], Terms: []transition.Term{{Weight: 1}}}
	}
	_, predicted, _ := search(nil)
	b, searched, signal := search(rand.New(rand.NewPCG(1, 2)))
	s.feedSignal(b, signal)
	replayed := float64(must(s.replayed.Values(b))[0][0])
	if !(math.Abs(searched-replayed) < 1e-5) || math.Abs(searched-predicted) < 1e-3 {
		t.Errorf("the search gives %v, the replay %v, and prediction %v", searched, replayed, predicted)
	}
}

func TestChensGroupHas48Features(t *testing.T) {
	for _, group := range []string{"chen", "chapter"} {
		addresses := must(parseAddresses([]string{group}))
		if children := slices.DeleteFunc(slices.Clone(addresses), func(a address) bool { return !a.isChild() }); 2*len(addresses)+len(children) != 48 {
			t.Errorf("%s has %d places, %d of them children", group, len(addresses), len(children))
		}
	}
}

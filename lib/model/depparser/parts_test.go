package depparser

import (
	"io"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/gomlx/gomlx/pkg/core/graph"

	"github.com/trellis/trellis/lib/corpus"
	"github.com/trellis/trellis/lib/loss"
	"github.com/trellis/trellis/lib/model"
	"github.com/trellis/trellis/lib/nn"
	"github.com/trellis/trellis/lib/structure/siblings"
	"github.com/trellis/trellis/lib/train"
	"github.com/trellis/trellis/lib/transition"
)

func tree(text string, heads ...int) corpus.Sentence {
	s := corpus.Sentence{Words: strings.Fields(text), Heads: heads}
	for _, head := range heads {
		s.Relations = append(s.Relations, []string{"root", "dep"}[min(head, 1)])
	}
	return s
}

func TestCrossingTreesAreLiftedOrSkippedAndCounted(t *testing.T) {
	given := []corpus.Sentence{tree("a b c", 3, 0, 2), tree("a b", 0, 1), tree("a b", 0, 0)}
	for _, test := range []struct {
		config Config
		first  []int
		note   string
	}{
		{Chen2014(model.Quick), []int{2, 0, 2}, "1 of 3 training trees are not projective, and were lifted."},
		{tiny(t, Chen2014, "nonprojective=skip"), []int{0, 1}, "1 of 3 training trees are not projective, and were skipped."},
		{Biaffine(model.Quick).With(model.SLL), []int{3, 0, 2}, "1 of 3 training trees have several roots, and the later ones were attached to the first."},
	} {
		kept, notes, err := test.config.learnable(given)
		if err != nil || !slices.Equal(kept[0].Heads, test.first) || notes[0] != test.note || !slices.Equal(kept[len(kept)-1].Heads, []int{0, 1}) {
			t.Errorf("%s keeps %v and notes %q (%v)", test.config.Name(), kept, notes, err)
		}
	}
	if !slices.Equal(given[0].Heads, []int{3, 0, 2}) || !slices.Equal(given[2].Heads, []int{0, 0}) {
		t.Errorf("the corpus itself was changed to %v", given)
	}
	if _, _, err := Chen2014(model.Quick).learnable([]corpus.Sentence{tree("a b c", 2, 1, 0)}); err == nil || !strings.Contains(err.Error(), "sentence 1") {
		t.Errorf("a cycle gives the error %v", err)
	}
}

func TestSettingsThatMakeNoParserAreRefused(t *testing.T) {
	for settings, want := range map[string]string{
		"beam=4": "no beam", "order=2": "needs decoder=eisner", "scorer=stack": "needs system", "features=pos": "the setting tags",
		"system=arc-hybrid": "scores arcs", "system=arc-standard scorer=stack explore=true": "needs system=arc-hybrid",
		"system=arc-standard scorer=feedforward slots=s0.x1": "is no slot",
	} {
		_, _, err := tiny(t, Biaffine, settings).Start(t.Context(), &corpus.Corpus{Task: corpus.Dependency, Train: []corpus.Sentence{tree("a b", 0, 1)}}, io.Discard)
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gives the error %v", settings, err)
		}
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

// A search and a replay compute the stack LSTM's scores by different routes, which must agree at every state.
func TestTheStackLSTMScoresAlikeStepByStepAndInOneGraph(t *testing.T) {
	data := &corpus.Corpus{Task: corpus.Dependency, Train: []corpus.Sentence{tree("He gave her a pen", 2, 0, 2, 5, 2), tree("a very old owl", 4, 3, 4, 0), tree("Oh", 0)}}
	for _, system := range []string{"arc-standard", "arc-hybrid"} {
		m, _, err := tiny(t, StackLSTM, "layers=2 hidden=5 system="+system).Start(t.Context(), data, io.Discard)
		must(0, err)
		o, examples := m.output.(*searchOutput), nn.Examples(data.Train)
		s, b := o.stepper.(*stackStepper), nn.NewBatch(train.PackInOne(6, 1, nn.Lengths(examples)), examples, nil)
		s.feed(b)
		score, p := must(s.start(b)), must(o.followGold(b))
		s.feedPaths(b, p)
		replayed := must(m.network.Computation(func(p *nn.Pass) []*graph.Node { return []*graph.Node{s.replay(p)} }).Values(b))[0]
		for _, place := range p.Places {
			for step := range place.Length {
				state, scores := p.states[p.Cell(place, step)], make([]float64, p.actions)
				state.Parent = min(step-1, 0)
				must(0, score([]item{state}, scores))
				for action, got := range scores {
					if want := replayed[p.Cell(place, step)*p.actions+action]; !(math.Abs(got-float64(want)) < 1e-5) || want == 0 {
						t.Fatalf("%s, sentence %d, step %d: the search gives %v, and the replay %v", system, place.Example, step, got, want)
					}
				}
			}
		}
	}
}

func TestTheSiblingGradientEqualsFiniteDifferences(t *testing.T) {
	b := nn.NewBatch(train.Grid{Steps: 5, Lanes: 1, Places: []train.Place{{Start: 1, Length: 4}}}, nil, nil)
	space, rng := trees{siblings.Space{Length: 4}, b, b.Places[0]}, rand.New(rand.NewPCG(1, 2))
	values := make([]float32, 5*6+5*3*siblingRank)
	for i := range values {
		values[i] = rng.Float32() - 0.5
	}
	crf, signal := loss.CRF(space, must(space.Parts([]int{0, 1, 1, 1}))), make([]float64, space.Size())
	must(crf(space.scores(values), signal))
	gradient := make([]float32, len(values))
	space.backward(values, signal, gradient)
	for i, old := range values {
		values[i] = old + 0.01
		above := must(crf(space.scores(values), signal))
		values[i] = old - 0.01
		below := must(crf(space.scores(values), signal))
		if values[i] = old; math.Abs((above-below)/0.02-float64(gradient[i])) > 1e-3 {
			t.Fatalf("value %d has the gradient %v, and the slope %v", i, gradient[i], (above-below)/0.02)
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

func TestChunksAreReadOffATree(t *testing.T) {
	s := corpus.Sentence{
		Words: strings.Fields("Owls have eaten the very old mice"), POS: strings.Fields("N A V D R J N"),
		Heads: []int{3, 3, 0, 7, 6, 7, 3}, Relations: strings.Fields("nsubj aux root det advmod amod obj"),
	}
	if got := strings.Join(chunkTags(s), " "); got != "B-N B-V I-V B-N I-N I-N I-N" {
		t.Error(got)
	}
}

func TestALongSentenceGetsATreeAndGreedyFaultsAreCounted(t *testing.T) {
	data := &corpus.Corpus{Task: corpus.Dependency, Train: []corpus.Sentence{tree("a b", 0, 1)}}
	m, _, err := tiny(t, Biaffine, "encoder=none").Start(t.Context(), data, io.Discard)
	must(0, err)
	sentences := append(slices.Repeat([]corpus.Sentence{{Words: strings.Fields("a b a b a")}}, 63), corpus.Sentence{Words: slices.Repeat([]string{"a"}, 1000)})
	for _, s := range must(m.Predict(sentences)) {
		if _, _, err := transition.Lift(s.Heads); err != nil || len(s.Heads) != len(s.Words) {
			t.Fatalf("%d heads for %d words: %v", len(s.Heads), len(s.Words), err)
		}
	}
	if _, err := m.Predict([]corpus.Sentence{{}, {Words: make([]string, 3001)}}); err == nil || !strings.Contains(err.Error(), "sentence 2 has 3001 words") {
		t.Errorf("past the limit, the error is %v", err)
	}
	m.config.Decoder, m.output.(*graphOutput).Decoder = Greedy, Greedy
	must(m.Predict([]corpus.Sentence{sentences[0], {Words: []string{"a"}}})) // Untrained, every word chooses the root.
	if notes := m.Notes(); len(notes) != 1 || !strings.HasSuffix(notes[0], "1 of 2") {
		t.Errorf("the notes are %q", notes)
	}
}

package transition

import (
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"github.com/trellis/trellis/lib/corpus"
)

type objective[S any] func(Beam[S], []int, [][]int) ([]Update[S], error)

// A step names one score of a historyScorer.
type step struct {
	history uint64
	action  int
}

func checkSignal[S any](t *testing.T, system System[S], words int) {
	t.Helper()
	all := plainBeam(system, words, math.MaxInt, false, hashScore)
	z, early, complete := 0.0, 0, 0
	for _, h := range all {
		z += math.Exp(h.Score)
	}
	for _, gold := range []Hypothesis[S]{all[0], all[1], all[len(all)/2], all[len(all)-1]} {
		for _, width := range []int{1, 3, math.MaxInt} {
			for kind, loss := range []objective[S]{Beam[S].Likelihood, Beam[S].Perceptron} {
				scored := map[step]bool{}
				run := func(nudged step, by float64) Update[S] {
					scorer := historyScorer[S](system.Actions(), func(history uint64, action int) float64 {
						if by == 0 {
							scored[step{history, action}] = true
						} else if nudged == (step{history, action}) {
							return hashScore(history, action) + by
						}
						return hashScore(history, action)
					})
					return must(loss(Beam[S]{System: system, Scorer: scorer, Width: width}, []int{words}, [][]int{gold.Actions}))[0]
				}
				u := run(step{}, 0)
				exact := []float64{math.Log(z), all[0].Score}[kind] - gold.Score
				if width == math.MaxInt && (u.Early || math.Abs(u.Loss-exact) > 1e-9) {
					t.Fatalf("%T, loss %d: got %v, enumeration gives %v", system, kind, u.Loss, exact)
				}
				if u.Early {
					early++
				} else {
					complete++
				}
				weights, history := map[step]float64{}, histories(u.Nodes, nil)
				for _, term := range u.Signal {
					at := step{history[term.Node], term.Action}
					if _, twice := weights[at]; twice || !scored[at] {
						t.Fatalf("%T: the term %v is repeated or was never scored", system, term)
					}
					weights[at] = term.Weight
				}
				for _, node := range u.Nodes {
					if node.Parent != None && !reflect.DeepEqual(node.State, system.Apply(u.Nodes[node.Parent].State, node.Action)) {
						t.Fatalf("%T: a node at step %d does not follow from its parent", system, node.Step)
					}
				}
				for at := range scored {
					const h = 1e-6
					if slope := (run(at, h).Loss - run(at, -h).Loss) / (2 * h); math.Abs(slope-weights[at]) > 1e-6 {
						t.Fatalf("%T, loss %d, width %d: weight %v, finite difference %v", system, kind, width, weights[at], slope)
					}
				}
			}
		}
	}
	if early == 0 || complete == 0 {
		t.Errorf("%T: %d early and %d complete updates; want some of each", system, early, complete)
	}
}

func TestLossEqualsEnumerationAndSignalEqualsFiniteDifferences(t *testing.T) {
	for _, p := range parsers(Relations{}) {
		checkSignal(t, p, 3)
	}
	checkSignal(t, threeTags(), 4)
	checkSignal(t, hops{}, 6)
}

func TestEarlyUpdateAloneEqualsBatched(t *testing.T) {
	p, rng := NewArcHybrid(twoLabels), rand.New(rand.NewPCG(7, 7))
	lengths := []int{4, 0, 1, 3, 4, 2}
	var gold [][]int
	for _, n := range lengths {
		all := plainBeam(p, n, 6, false, hashScore)
		gold = append(gold, all[rng.IntN(len(all))].Actions)
	}
	beam := Beam[Config]{System: p, Scorer: historyScorer[Config](p.Actions(), hashScore), Width: 3, Trace: true}
	decoded := must(beam.Decode(lengths))
	for i, u := range must(beam.Likelihood(lengths, gold)) {
		alone := must(beam.Likelihood(lengths[i:i+1], gold[i:i+1]))[0]
		for k := range alone.Nodes {
			alone.Nodes[k].Sentence = i
		}
		if !reflect.DeepEqual(alone, u) {
			t.Errorf("sentence %d: alone differs from batched", i)
		}
		if !u.Early && u.Steps != len(gold[i]) {
			t.Errorf("sentence %d stopped at step %d with gold on the beam", i, u.Steps)
		}
		for step, entries := range u.Trace {
			plain, dropped := decoded[i].Trace[step], 0
			if u.Early && step == u.Steps {
				dropped = 1
			}
			if len(entries) != len(plain)+dropped {
				t.Fatalf("sentence %d, step %d: %d entries, and %d when decoding", i, step, len(entries), len(plain))
			}
			for k, e := range entries {
				isGold := slices.Equal(u.Trace[:step+1].actions(k), gold[i][:step])
				if e.Gold != isGold || e.Dropped != (k == len(plain)) || !e.Dropped && e.Score != plain[k].Score {
					t.Errorf("sentence %d, step %d, entry %d is %+v", i, step, k, e)
				}
			}
		}
	}
}

func TestHugeScoresKeepTheLoss(t *testing.T) {
	g := must(NewTagging([]string{"x", "y"}, Allowed{}))
	for _, score := range []float64{0, 1e6, -1e6} {
		beam := Beam[Prefix]{System: g, Width: 4, Scorer: historyScorer[Prefix](2, func(uint64, int) float64 { return score })}
		u := must(beam.Likelihood([]int{2, 5}, [][]int{{1, 1}, {0, 0, 0, 0, 0}}))[0]
		if math.Abs(u.Loss-math.Log(4)) > 1e-12 {
			t.Errorf("scores of %v: loss %v, want log 4", score, u.Loss)
		}
	}
}

// A linear parser over pairs of tags learns clauses of the form NP verb [NP], NP = [det] adj* noun.
func TestEarlyUpdateLearnsToParse(t *testing.T) {
	const det, adj, noun, verb, kinds = 1, 2, 3, 4, 5
	rng := rand.New(rand.NewPCG(8, 8))
	var trees []corpus.Sentence
	var tags [][]int // indexed by word, with 0 for a missing one
	for range 90 {
		s, tag := corpus.Sentence{}, []int{0}
		add := func(kind, head int, relation string) {
			tag, s.Heads, s.Relations = append(tag, kind), append(s.Heads, head), append(s.Relations, relation)
		}
		modify := func() {
			dets, adjs := rng.IntN(2), rng.IntN(4)
			head := len(tag) + dets + adjs
			for range dets {
				add(det, head, "det")
			}
			for range adjs {
				add(adj, head, "amod")
			}
		}
		modify()
		root := len(tag) + 1
		add(noun, root, "nsubj")
		add(verb, 0, "root")
		if rng.IntN(3) > 0 {
			modify()
			add(noun, root, "obj")
		}
		trees, tags = append(trees, s), append(tags, tag)
	}
	for _, p := range parsers(RelationsOf(trees)) {
		for kind, loss := range []objective[Config]{Beam[Config].Likelihood, Beam[Config].Perceptron} {
			weights, first := make([]float64, 2*kinds*kinds*p.Actions()), 0
			features := func(item Item[Config]) [2]int {
				tag, c := tags[first+item.Sentence], item.State
				s0, s1, b0 := tag[c.Stack(0).Word()], tag[c.Stack(1).Word()], tag[c.Buffer(0).Word()]
				return [2]int{s0*kinds + s1, (kinds+s0)*kinds + b0}
			}
			beam := Beam[Config]{System: p, Width: 4, Scorer: func(items []Item[Config], scores []float64) error {
				for i := range scores {
					for _, f := range features(items[i/p.Actions()]) {
						scores[i] += weights[f*p.Actions()+i%p.Actions()]
					}
				}
				return nil
			}}
			var lengths []int
			var gold [][]int
			for _, s := range trees {
				lengths, gold = append(lengths, len(s.Heads)), append(gold, must(p.Oracle(s)))
			}
			heldOutRight := func() (right int) {
				first = 60
				for i, result := range must(beam.Decode(lengths[first:])) {
					heads, relations := p.Tree(result.Best[0].State)
					if slices.Equal(heads, trees[first+i].Heads) && slices.Equal(relations, trees[first+i].Relations) {
						right++
					}
				}
				return right
			}
			before := heldOutRight()
			for batch := range 100 {
				first = batch * 3 % 60
				for _, u := range must(loss(beam, lengths[first:first+3], gold[first:first+3])) {
					for _, term := range u.Signal {
						for _, f := range features(u.Nodes[term.Node]) {
							weights[f*p.Actions()+term.Action] -= 0.5 * term.Weight
						}
					}
				}
			}
			if after := heldOutRight(); before > 5 || after != 30 {
				t.Errorf("%T, loss %d: %d of 30 new trees right before training, %d after", p, kind, before, after)
			}
		}
	}
}

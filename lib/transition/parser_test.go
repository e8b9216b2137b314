package transition

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/trellis/trellis/lib/corpus"
)

var twoLabels = Relations{Arcs: []string{"a", "b"}, Roots: []string{"root", "top"}}

func parsers(r Relations) []Parser { return []Parser{NewArcStandard(r), NewArcHybrid(r)} }

// must unwraps a call that the test expects to succeed.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// allHeads lists every way to give n words a head, trees or not.
func allHeads(n int) [][]int {
	all := [][]int{{}}
	for range n {
		var longer [][]int
		for _, heads := range all {
			for head := range n + 1 {
				longer = append(longer, append(slices.Clone(heads), head))
			}
		}
		all = longer
	}
	return all
}

// classify judges heads by the textbook's definitions: one root, no cycle, no two arcs that cross.
func classify(heads []int) error {
	roots := 0
	for i, head := range heads {
		if head == 0 {
			roots++
		}
		for word, steps := i+1, 0; word != 0; word, steps = heads[word-1], steps+1 {
			if steps > len(heads) {
				return ErrNotTree
			}
		}
	}
	if len(heads) > 0 && roots != 1 {
		return ErrNotTree
	}
	for i, g := range heads {
		for j, h := range heads {
			if min(i+1, g) < min(j+1, h) && min(j+1, h) < max(i+1, g) && max(i+1, g) < max(j+1, h) {
				return ErrNonProjective
			}
		}
	}
	return nil
}

func labelled(rng *rand.Rand, heads []int) corpus.Sentence {
	s := corpus.Sentence{Heads: heads, Relations: make([]string, len(heads))}
	for i, head := range heads {
		s.Relations[i] = twoLabels.Arcs[rng.IntN(2)]
		if head == 0 {
			s.Relations[i] = twoLabels.Roots[rng.IntN(2)]
		}
	}
	return s
}

func checkRebuilds(t *testing.T, p Parser, s corpus.Sentence) {
	t.Helper()
	actions := must(p.Oracle(s))
	states := must(Replay(p, len(s.Heads), actions))
	heads, relations := p.Tree(states[len(actions)])
	if len(actions) != 2*len(heads) || !slices.Equal(heads, s.Heads) || !slices.Equal(relations, s.Relations) {
		t.Fatalf("%T: %d actions rebuild %v %v as %v %v", p, len(actions), s.Heads, s.Relations, heads, relations)
	}
}

func TestOraclesAndLiftOnAllSmallHeads(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	for n := range 6 {
		for _, heads := range allHeads(n) {
			want, s := classify(heads), labelled(rng, heads)
			for _, p := range parsers(twoLabels) {
				if _, err := p.Oracle(s); !errors.Is(err, want) {
					t.Fatalf("%T on %v: got %v, want %v", p, heads, err, want)
				}
				if want == nil {
					checkRebuilds(t, p, s)
				}
			}
			lifted, moved, err := Lift(heads)
			if errors.Is(want, ErrNotTree) {
				if !errors.Is(err, ErrNotTree) {
					t.Fatalf("Lift(%v): got %v", heads, err)
				}
				continue
			}
			changed := 0
			for i, head := range heads {
				if lifted[i] != head {
					changed++
				}
				for head != lifted[i] && head != 0 {
					head = heads[head-1]
				}
				if head != lifted[i] {
					t.Fatalf("Lift(%v) = %v: word %d's head is not an ancestor", heads, lifted, i+1)
				}
			}
			if classify(lifted) != nil || moved != changed || (moved == 0) != (want == nil) {
				t.Fatalf("Lift(%v) = %v, %d", heads, lifted, moved)
			}
		}
	}
}

func TestBadGoldIsANamedError(t *testing.T) {
	for _, c := range []struct {
		gold corpus.Sentence
		want error
	}{
		{corpus.Sentence{Heads: []int{2, 1, 0}}, ErrNotTree},
		{corpus.Sentence{Heads: []int{3, 0, 2}}, ErrNonProjective},
		{corpus.Sentence{Heads: []int{0, 3}}, ErrNotTree},
		{corpus.Sentence{Heads: []int{0, -1}}, ErrNotTree},
		{corpus.Sentence{Words: []string{"unparsed"}}, ErrNotTree},
		{corpus.Sentence{Heads: []int{0, 1}, Relations: []string{"root"}}, ErrNotTree},
		{corpus.Sentence{Heads: []int{0, 1}}, ErrUnknownLabel},
		{corpus.Sentence{Heads: []int{0, 1}, Relations: []string{"root", "root"}}, ErrUnknownLabel},
	} {
		_, standard := NewArcStandard(twoLabels).Oracle(c.gold)
		_, hybrid := NewArcHybrid(twoLabels).Oracle(c.gold)
		_, dynamic := NewArcHybrid(twoLabels).DynamicOracle(c.gold)
		if !errors.Is(standard, c.want) || !errors.Is(hybrid, c.want) || !errors.Is(dynamic, c.want) {
			t.Errorf("%v %v: got %v; %v; %v; want %v", c.gold.Heads, c.gold.Relations, standard, hybrid, dynamic, c.want)
		}
	}
}

func TestLegalActionsYieldExactlyTheProjectiveTrees(t *testing.T) {
	for _, p := range parsers(Relations{}) {
		for n, want := range []int{1, 1, 2, 7, 30, 143, 728} {
			trees := map[string]bool{}
			var walk func(c Config)
			walk = func(c Config) {
				legal := p.Legal(nil, c)
				if p.Final(c) != (len(legal) == 0) || !slices.IsSorted(legal) {
					t.Fatalf("%T: final %v with actions %v", p, p.Final(c), legal)
				}
				if p.Final(c) {
					heads, _ := p.Tree(c)
					if err := classify(heads); err != nil {
						t.Fatalf("%T built %v: %v", p, heads, err)
					}
					trees[fmt.Sprint(heads)] = true
				}
				for _, action := range legal {
					walk(p.Apply(c, action))
				}
			}
			if walk(p.Start(n)); len(trees) != want {
				t.Errorf("%T builds %d trees of %d words, want %d", p, len(trees), n, want)
			}
		}
	}
}

// Checking all states after the walk also shows that later steps changed none of them.
func TestChildrenAgreeWithTheArcs(t *testing.T) {
	rng := rand.New(rand.NewPCG(2, 2))
	for _, p := range parsers(twoLabels) {
		states := []Config{p.Start(60)}
		for c := states[0]; !p.Final(c); states = append(states, c) {
			legal := p.Legal(nil, c)
			c = p.Apply(c, legal[rng.IntN(len(legal))])
		}
		for step, c := range states[:len(states)-1] {
			heads, relations := p.Tree(c)
			var check func(item *Subtree) (size int)
			check = func(item *Subtree) int {
				size := 1
				var left, right []int
				for i, head := range heads {
					if head == item.Word() && i < head {
						left = append(left, i+1)
					} else if head == item.Word() {
						right = slices.Insert(right, 0, i+1)
					}
				}
				if l, r := item.Valency(); l != len(left) || r != len(right) || item.Left(l) != nil || item.Right(r) != nil {
					t.Fatalf("%T: word %d has valency %d, %d in %v", p, item.Word(), l, r, heads)
				}
				for i, word := range slices.Concat(left, right) {
					child := item.Left(i)
					if i >= len(left) {
						child = item.Right(i - len(left))
					}
					if child.Word() != word || twoLabels.Arcs[child.Label()] != relations[word-1] {
						t.Fatalf("%T: child %d of word %d is %d, want %d", p, i, item.Word(), child.Word(), word)
					}
					size += check(child)
				}
				return size
			}
			words := 0
			for i := range c.StackLen() {
				words += check(c.Stack(i))
			}
			for i := range c.BufferLen() {
				words += check(c.Buffer(i))
			}
			if shifts, arcs := 60-c.BufferLen(), 60-c.BufferLen()-c.StackLen(); words != 60 || shifts+arcs != step {
				t.Fatalf("%T at step %d: %d words, %d shifts, %d arcs", p, step, words, shifts, arcs)
			}
			if missing := c.Stack(c.StackLen()).Left(0).Right(1); missing.Word() != 0 || missing.Label() != None {
				t.Fatalf("a missing item is word %d with label %d", missing.Word(), missing.Label())
			}
		}
	}
}

func TestActionNames(t *testing.T) {
	p := NewArcHybrid(twoLabels)
	var names []string
	for action := range p.Actions() {
		names = append(names, p.Name(action))
	}
	if want := "[SHIFT LEFT-ARC-a LEFT-ARC-b RIGHT-ARC-a RIGHT-ARC-b END-root END-top]"; fmt.Sprint(names) != want {
		t.Errorf("got %v, want %v", names, want)
	}
}

func TestIllegalActionsAreRefused(t *testing.T) {
	p := NewArcStandard(Relations{})
	for _, actions := range [][]int{{}, {0}, {1}, {0, 0}, {0, 3, 3}, {-1}, {0, 4}} {
		if _, err := Replay(p, 1, actions); !errors.Is(err, ErrIllegal) {
			t.Errorf("Replay(%v): got %v", actions, err)
		}
	}
	defer func() {
		if recover() == nil {
			t.Error("Apply took END with a word in the buffer")
		}
	}()
	p.Apply(p.Apply(p.Start(2), 0), 3)
}

func TestThousandWords(t *testing.T) {
	const n = 1000
	rng := rand.New(rand.NewPCG(3, 3))
	deep, flat, tangled := make([]int, n), make([]int, n), make([]int, n)
	for i := range n {
		deep[i], flat[i] = i, n
		if i > 0 {
			tangled[i] = max(1, i-rng.IntN(4))
		}
	}
	flat[n-1] = 0
	lifted, moved, err := Lift(tangled)
	if err != nil || moved == 0 {
		t.Fatalf("Lift moved %d words: %v", moved, err)
	}
	for _, p := range parsers(twoLabels) {
		for _, heads := range [][]int{deep, flat, lifted} {
			checkRebuilds(t, p, labelled(rng, heads))
		}
		beam := Beam[Config]{System: p, Scorer: historyScorer[Config](p.Actions(), hashScore), Width: 8, Local: true}
		for _, h := range must(beam.Decode([]int{n}))[0].Best {
			if heads, _ := p.Tree(h.State); len(heads) != n || classify(heads) != nil {
				t.Errorf("%T built no projective tree", p)
			}
		}
	}
}

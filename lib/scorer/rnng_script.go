package scorer

import (
	"math/rand/v2"
	"slices"

	"github.com/trellis/trellis/lib/corpus"
	"github.com/trellis/trellis/lib/feature"
	"github.com/trellis/trellis/lib/nn"
	"github.com/trellis/trellis/lib/train"
)

// A script is the actions of some trees, laid out for one run of an rnng's graph.
//
// The trees are known, so the graph need not follow the actions in time. A composition waits only for its children,
// and a state of the stack only for the one under it. Trees that share a subtree or a stack share its computation.
type script struct {
	*rnng
	tokensInBatch int
	full          bool // something did not fit, so the last tree is incomplete

	composing, stacking waves
	pushed              []int32   // [(vector, state before the action, action), cell of stacking]
	generated           []int32   // [(word, tag, state before it), word]
	used                []float32 // how often the trees make each choice
	wordRoom            int

	leaves map[[2]int]int32 // for a sentence and a position, the row of that word's vector
	wordOf map[int32]int32  // for a cell that pushes a word, that word's number
}

// Waves are the steps of an xla.ScanLinked. A cell goes in the first wave with room after all that it reads.
type waves struct {
	first, lanes, reads int     // first counts the rows before those of the cells
	filled              []int   // [wave]
	links               []int32 // [wave, lane, reads]
	rows                map[[3]int32]int32
}

func newWaves(before, count, lanes, reads int) waves {
	return waves{
		first:  (before + lanes - 1) / lanes * lanes,
		lanes:  lanes,
		reads:  reads,
		filled: make([]int, count),
		links:  make([]int32, count*lanes*reads),
		rows:   map[[3]int32]int32{},
	}
}

// newScript has room for the trees of about that many words, times growth.
func (g *rnng) newScript(tokens, growth int, training bool) *script {
	s := &script{rnng: g, tokensInBatch: tokens, wordRoom: tokens * growth, leaves: map[[2]int]int32{}, wordOf: map[int32]int32{}}
	if !training { // Rival trees generate the same word from many states.
		s.wordRoom += s.wordRoom / 2
	}
	s.composing = newWaves(2*len(g.labels.Symbols())+s.wordRoom, 96*growth, 1+tokens/36, 3)
	s.stacking = newWaves(1, 56*growth, 1+tokens/16, 1)
	if !g.Compose {
		s.stacking = newWaves(1, 160*growth, 1+tokens/44, 1)
	}
	s.pushed = make([]int32, 3*len(s.stacking.links))
	s.generated = make([]int32, 3*s.wordRoom)
	s.used = make([]float32, len(s.stacking.links)+s.wordRoom)
	return s
}

// place gives the row of a cell, which reads the first w.reads numbers of its key.
func (s *script) place(w *waves, key [3]int32) int32 {
	if row, found := w.rows[key]; found {
		return row
	}
	lastRead := int(slices.Max(key[:w.reads]))/w.lanes - w.first/w.lanes
	for wave := max(lastRead+1, 0); wave < len(w.filled); wave++ {
		if w.filled[wave] < w.lanes {
			cell := wave*w.lanes + w.filled[wave]
			w.filled[wave]++
			copy(w.links[cell*w.reads:], key[:w.reads])
			w.rows[key] = int32(w.first + cell)
			return w.rows[key]
		}
	}
	s.full = true
	return 0
}

// write adds a tree of a sentence, and lists its choices among those that rnng.choices gives.
func (s *script) write(sentence int, tree *corpus.Tree) (choices []int32) {
	cells := len(s.stacking.links)
	labels := int32(len(s.labels.Symbols()))
	var state int32 // the empty stack
	choose := func(choice int32) {
		choices = append(choices, choice)
		s.used[choice]++
	}
	// push takes an action, which leaves a vector on top of the state below.
	push := func(action int, vector, below int32) {
		if next := s.place(&s.stacking, [3]int32{below, vector}); !s.full {
			cell := int(next) - s.stacking.first
			s.pushed[cell] = vector
			s.pushed[cells+cell] = state
			s.pushed[2*cells+cell] = int32(action)
			choose(int32(cell))
			state = next
		}
	}
	position := 0
	var walk func(t *corpus.Tree) (vector int32)
	walk = func(t *corpus.Tree) int32 {
		below := state
		fresh := int32(len(s.wordOf))
		if s.full || len(t.Children) == 0 && int(fresh) == s.wordRoom {
			s.full = true
			return 0
		}
		if len(t.Children) == 0 {
			at := [2]int{sentence, position}
			tag := s.tags.Of(t.Label)
			position++
			if s.leaves[at] == 0 {
				s.leaves[at] = 2*labels + fresh
			}
			push(s.generate(tag), s.leaves[at], below)
			if _, found := s.wordOf[state]; !found {
				s.wordOf[state] = fresh
				s.generated[fresh] = max(s.words.Number(feature.Normal(t.Word)), 0)
				s.generated[s.wordRoom+int(fresh)] = int32(tag)
				s.generated[2*s.wordRoom+int(fresh)] = below
			}
			choose(int32(cells) + s.wordOf[state])
			return s.leaves[at]
		}
		label := s.labels.Number(t.Label)
		push(int(label), label, below)
		var children []int32
		for _, child := range t.Children {
			children = append(children, walk(child))
		}
		if !s.Compose {
			push(s.reduce(), labels+label, state)
			return 0
		}
		vector := label
		for i := range children {
			vector = s.place(&s.composing, [3]int32{vector, children[i], children[len(children)-1-i]})
		}
		push(s.reduce(), vector, below)
		return vector
	}
	walk(tree)
	return choices
}

// batch feeds the script to the graph. Its grid holds no words, and only gives Adam the size of a batch.
func (s *script) batch(rng *rand.Rand) *nn.Batch {
	b := nn.NewBatch(train.Grid{Steps: 1, Lanes: s.tokensInBatch}, nil, rng)
	if s.Compose {
		b.Ints(&s.compositions, s.composing.links, len(s.composing.filled), s.composing.lanes, 3)
	}
	b.Ints(&s.stacks, s.stacking.links, len(s.stacking.filled), s.stacking.lanes, 1)
	b.Ints(&s.pushes, s.pushed, 3, len(s.stacking.filled), s.stacking.lanes)
	b.Ints(&s.tokens, s.generated, 3, s.wordRoom)
	b.Floats(&s.uses, s.used, len(s.used))
	return b
}

package depparser

import (
	"hash/crc32"
	"math"
	"math/bits"
	"slices"
	"strings"

	"github.com/gomlx/gomlx/pkg/core/graph"
	"gonum.org/v1/gonum/blas/blas32"
	"gonum.org/v1/gonum/floats"

	"github.com/trellis/trellis/lib/feature"
	"github.com/trellis/trellis/lib/model/input"
	"github.com/trellis/trellis/lib/nn"
	"github.com/trellis/trellis/lib/transition"
)

// sparseTemplates are conjunctions of attributes at addresses: the word, its tag, its finer tag, its label, its number
// of left (<) and right (>) children, and its distance from s0.
const sparseTemplates = `s0:w s0:x s0:w+s0:t s1:w s1:x s1:w+s1:t b0:w b0:x b0:w+b0:t b1:w b1:x s2:x
	s0:w+s1:w s0:x+s1:x s0:w+s1:t s0:t+s1:w s0:w+s0:t+s1:x s0:x+s1:w+s1:t s0:x+b0:x s0:w+b0:w s0:t+b0:w
	s0:t+s1:t+b0:t s0:x+s1:x+b0:x s0:t+b0:t+b1:t s0:t+s1:t+s2:t s0:w+s1:t+b0:t s0:t+s1:t+b0:w b0:t+b1:t+b2:t
	s0:t+s1:t+s1:d s0:w+s1:d s1:w+s1:d s0:t+s0:< s0:t+s0:> s1:t+s1:< s1:t+s1:>
	s0:t+s1:t+s0.l0:l s0:t+s1:t+s0.r0:l s0:t+s1:t+s1.l0:l s0:t+s1:t+s1.r0:l s0:t+s1:t+s0.l0:w s0.l0:w+s1:w s0.l0:w+s0:w s1.l0:w+s1:t
	s0.l0:x+s0:x s0.r0:x+s0:x s1.l0:x+s1:x s1.r0:x+s1:x s0:t+s0.l0:l+s0.l1:l s0:t+s0.r0:l+s0.r1:l s1:t+s1.l0:l+s1.l1:l s1:t+s1.r0:l+s1.r1:l`

// A sparseStepper is a linear model: an action's score is the sum of one weight for each template. It scores on the host.
// Features are hashed, and the weight of feature f for action a is weights[slot(f)+a].
type sparseStepper struct {
	atoms     []atom
	templates [][]int // indices of atoms
	tags      bool
	actions   int
	weights   *nn.Table
	shift     int // that takes a hash to a slot

	scores, signal nn.Input
	replayed       *nn.Computation
}

// An atom is one attribute at one address.
type atom struct {
	address
	attribute byte
}

func (b builder) sparse(actions int) (*sparseStepper, error) {
	s := &sparseStepper{actions: actions, tags: b.Tags != input.NoTags}
	var names []string
	for template := range strings.FieldsSeq(sparseTemplates) {
		var atoms []int
		for name := range strings.SplitSeq(template, "+") {
			if !slices.Contains(names, name) {
				parsed, err := parseAddresses([]string{name[:len(name)-2]})
				if err != nil {
					return nil, err
				}
				names, s.atoms = append(names, name), append(s.atoms, atom{parsed[0], name[len(name)-1]})
			}
			atoms = append(atoms, slices.Index(names, name))
		}
		s.templates = append(s.templates, atoms)
	}
	size := b.network.Constants("sparse.bits", func() []float32 { return []float32{float32(min(bits.Len(uint(len(b.gold)))+10, 23))} })
	if len(size) == 0 {
		return nil, b.network.Err()
	}
	s.shift, s.weights = 32-int(size[0]), b.network.Table("sparse", nn.Zero, 1<<int(size[0])+actions, 1)
	s.replayed = b.network.Computation(func(p *nn.Pass) []*graph.Node {
		return []*graph.Node{graph.ReduceAllSum(graph.Mul(p.Input(&s.scores), p.Input(&s.signal)))}
	})
	return s, nil
}

func (*sparseStepper) feed(*nn.Batch) {}

// features gives the function that lists the slots of a state's features. Each call reuses the last one's slice.
func (s *sparseStepper) features(b *nn.Batch) func(state item) []int {
	hashes := make([][][3]uint32, len(b.Places)) // [sentence][word, from 1]: the word, its tag and its finer tag
	for i, place := range b.Places {
		e := b.Examples[place.Example]
		layers := [][]string{feature.Each(e.Words, feature.Normal), e.POS, e.XPOS}
		if e.XPOS == nil {
			layers[2] = e.POS
		}
		hashes[i] = make([][3]uint32, 1+place.Length)
		for j := 0; j < len(layers) && (j == 0 || s.tags); j++ {
			for word, symbol := range layers[j] {
				hashes[i][1+word][j] = crc32.ChecksumIEEE([]byte(symbol))
			}
		}
	}
	values, slots := make([]uint32, len(s.atoms)), make([]int, len(s.templates))
	return func(state item) []int {
		for i, a := range s.atoms {
			values[i] = a.value(state.State, hashes[state.Sentence])
		}
		for i, template := range s.templates {
			hash := uint32(i+1) * 0x27d4eb2f
			for _, a := range template {
				hash = bits.RotateLeft32((hash^values[a])*0x85ebca6b, 13)
			}
			slots[i] = int(hash * 0x9e3779b1 >> s.shift)
		}
		return slots
	}
}

func (a atom) value(c transition.Config, hashes [][3]uint32) uint32 {
	subtree := a.in(c)
	left, right := subtree.Valency()
	switch a.attribute {
	case 'l':
		return uint32(subtree.Label())
	case '<':
		return uint32(left)
	case '>':
		return uint32(right)
	case 'd':
		distance := c.Stack(0).Word() - subtree.Word()
		return uint32(min(distance, 5+distance/10))
	}
	return hashes[subtree.Word()][strings.IndexByte("wtx", a.attribute)]
}

func (s *sparseStepper) start(b *nn.Batch) (scorer, error) {
	slotsOf, sums := s.features(b), make([]float32, s.actions)
	return func(items []item, scores []float64) error {
		for i, state := range items {
			clear(sums)
			for _, slot := range slotsOf(state) {
				blas32.Implementation().Saxpy(s.actions, 1, s.weights.Values()[slot:], 1, sums, 1)
			}
			widen(scores[i*s.actions:][:s.actions], sums)
		}
		return nil
	}, nil
}

// learnLocally works out the softmax's error signal, P(action) - P(action | it is right), on the host.
func (s *sparseStepper) learnLocally(adam *nn.Adam, b *nn.Batch, p paths, rate float64) (total float64, err error) {
	score, _ := s.start(b)
	scores, local := make([]float64, len(p.marks)), signal{states: p.states}
	if err := score(p.states, scores); err != nil {
		return 0, err
	}
	legal, good := make([]float64, s.actions), make([]float64, s.actions)
	for cell := range p.states {
		marks := p.marks[cell*s.actions:][:s.actions]
		if !slices.Contains(marks, right) {
			continue
		}
		for action, mark := range marks {
			own := scores[cell*s.actions+action]
			legal[action], good[action] = [...]float64{math.Inf(-1), own, own}[mark], [...]float64{math.Inf(-1), math.Inf(-1), own}[mark]
		}
		logZ, logGood := floats.LogSumExp(legal), floats.LogSumExp(good)
		total += logZ - logGood
		for action := range marks { // A feature learns nothing of an action under 2%, which keeps the weights sparse.
			if weight := math.Exp(legal[action]-logZ) - math.Exp(good[action]-logGood); math.Abs(weight) > 0.02 {
				local.terms = append(local.terms, transition.Term{Node: cell, Action: action, Weight: weight})
			}
		}
	}
	return total, s.replay(adam, b, local, rate)
}

func (s *sparseStepper) replay(adam *nn.Adam, b *nn.Batch, given signal, rate float64) error {
	slotsOf, weights := s.features(b), make([]float32, roundUp(len(given.terms), 4*b.Cells()))
	uses := make([]nn.Use, 0, len(given.terms)*len(s.templates))
	for i, term := range given.terms {
		weights[i] = float32(term.Weight)
		for _, slot := range slotsOf(given.states[term.Node]) {
			uses = append(uses, nn.Use{Cell: int32(i), Row: int32(slot + term.Action)})
		}
	}
	b.Rows(&s.scores, s.weights, uses, len(weights))
	b.Floats(&s.signal, weights, len(weights), 1)
	_, err := adam.Step(s.replayed, b, rate)
	return err
}

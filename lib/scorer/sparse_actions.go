package scorer

import (
	"hash/crc32"
	"math"
	"math/bits"
	"slices"
	"strings"

	"github.com/gomlx/gomlx/pkg/core/graph"
	"gonum.org/v1/gonum/floats"

	"github.com/trellis/trellis/lib/feature"
	"github.com/trellis/trellis/lib/model"
	"github.com/trellis/trellis/lib/nn"
	"github.com/trellis/trellis/lib/transition"
)

// SparseActions is a linear model of a parser's actions: a score is the sum of one weight for each of some fifty
// templates. It reads no encoder, and scores on the host.
type SparseActions struct{}

func init() { model.Register("sparse", SparseActions{}) }

// stateTemplates are conjunctions of attributes at addresses: the word, its tag, its finer tag, its label, its number
// of left (<) and right (>) children, and its distance from s0.
const stateTemplates = `s0:w s0:x s0:w+s0:t s1:w s1:x s1:w+s1:t b0:w b0:x b0:w+b0:t b1:w b1:x s2:x
	s0:w+s1:w s0:x+s1:x s0:w+s1:t s0:t+s1:w s0:w+s0:t+s1:x s0:x+s1:w+s1:t s0:x+b0:x s0:w+b0:w s0:t+b0:w
	s0:t+s1:t+b0:t s0:x+s1:x+b0:x s0:t+b0:t+b1:t s0:t+s1:t+s2:t s0:w+s1:t+b0:t s0:t+s1:t+b0:w b0:t+b1:t+b2:t
	s0:t+s1:t+s1:d s0:w+s1:d s1:w+s1:d s0:t+s0:< s0:t+s0:> s1:t+s1:< s1:t+s1:>
	s0:t+s1:t+s0.l0:l s0:t+s1:t+s0.r0:l s0:t+s1:t+s1.l0:l s0:t+s1:t+s1.r0:l s0:t+s1:t+s0.l0:w s0.l0:w+s1:w s0.l0:w+s0:w s1.l0:w+s1:t
	s0.l0:x+s0:x s0.r0:x+s0:x s1.l0:x+s1:x s1.r0:x+s1:x s0:t+s0.l0:l+s0.l1:l s0:t+s0.r0:l+s0.r1:l s1:t+s1.l0:l+s1.l1:l s1:t+s1.r0:l+s1.r1:l`

// A sparseStepper hashes its features: the weight of feature f for action a is weights[slot(f)+a].
type sparseStepper struct {
	atoms     []atom
	templates [][]int // indices of atoms
	tags      bool
	actions   int
	penalty   float64 // on (log Z)² of each state, in the local loss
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

// Build declares a table whose size follows that of the training set.
func (SparseActions) Build(b *model.Builder, _ model.Encoder, parser Parser) Stepper {
	if parser.Hinge && b.Corpus != nil {
		b.Refuse("scorer=sparse has no hinge loss: use loss=wll or sll")
	}
	s := &sparseStepper{actions: parser.Actions(), tags: len(b.TagSets) > 0}
	if parser.SelfNormalised {
		s.penalty = selfNormalisation
	}
	var names []string
	for template := range strings.FieldsSeq(stateTemplates) {
		var atoms []int
		for name := range strings.SplitSeq(template, "+") {
			if !slices.Contains(names, name) {
				where, attribute, _ := strings.Cut(name, ":")
				parsed, err := parseAddresses([]string{where})
				b.Check(err)
				names = append(names, name)
				s.atoms = append(s.atoms, atom{parsed[0], attribute[0]})
			}
			atoms = append(atoms, slices.Index(names, name))
		}
		s.templates = append(s.templates, atoms)
	}
	size := b.Constants("sparse.bits", func() []float32 { return []float32{float32(min(bits.Len(uint(len(b.Examples)))+10, 23))} })
	s.shift = 32 - int(size[0])
	s.weights = b.Table("sparse", nn.Zero, 1<<int(size[0])+s.actions, 1)
	s.replayed = b.Compute(func(p *nn.Pass) *graph.Node {
		return graph.ReduceAllSum(graph.Mul(p.Input(&s.scores), p.Input(&s.signal)))
	})
	return s
}

func (*sparseStepper) Feed(*nn.Batch) {}

// features gives the function that lists the slots of a state's features. Each call reuses the last one's slice.
func (s *sparseStepper) features(b *nn.Batch) func(state State) []int {
	hashes := make([][][3]uint32, len(b.Places)) // [sentence][word, from 1]: the word, its tag and its finer tag
	for i, place := range b.Places {
		e := b.Examples[place.Example]
		layers := [][]string{feature.Each(e.Words, feature.Normal), e.POS, e.XPOS}
		if e.XPOS == nil {
			layers[2] = e.POS
		}
		if !s.tags {
			layers = layers[:1]
		}
		hashes[i] = make([][3]uint32, 1+place.Length)
		for j, layer := range layers {
			for word, symbol := range layer {
				hashes[i][1+word][j] = crc32.ChecksumIEEE([]byte(symbol))
			}
		}
	}
	values := make([]uint32, len(s.atoms))
	slots := make([]int, len(s.templates))
	return func(state State) []int {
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

func (s *sparseStepper) Start(b *nn.Batch) (transition.Scorer[transition.Config], error) {
	slotsOf := s.features(b)
	sums := make([]float32, s.actions)
	return func(states []State, scores []float64) error {
		for i, state := range states {
			clear(sums)
			for _, slot := range slotsOf(state) {
				blas.Saxpy(s.actions, 1, s.weights.Values()[slot:], 1, sums, 1)
			}
			nn.Widen(scores[i*s.actions:][:s.actions], sums)
		}
		return nil
	}, nil
}

// LearnLocally works out the softmax's error signal on the host.
func (s *sparseStepper) LearnLocally(step model.Step, paths Paths) (total float64, err error) {
	score, _ := s.Start(step.Batch)
	scores := make([]float64, len(paths.Marks))
	if err := score(paths.States, scores); err != nil {
		return 0, err
	}
	signal := Signal{States: paths.States}
	gradient := make([]float64, s.actions)
	for cell := range paths.States {
		marks := paths.Marks[cell*s.actions:][:s.actions]
		if !slices.Contains(marks, Right) {
			continue
		}
		total += stateLoss(scores[cell*s.actions:][:s.actions], marks, s.penalty, gradient)
		for action, weight := range gradient { // A feature learns nothing of an action under 2%, which keeps the weights sparse.
			if math.Abs(weight) > 0.02 {
				signal.Terms = append(signal.Terms, transition.Term{Node: cell, Action: action, Weight: weight})
			}
		}
	}
	return total, s.Replay(step, signal)
}

// stateLoss is [Parser.LocalLoss] for one state, with that penalty on (log Z)². It fills in the gradient,
// which without a penalty is P(action) - P(action | it is right). It overwrites the scores of illegal actions.
func stateLoss(scores []float64, marks []int32, penalty float64, gradient []float64) float64 {
	legal := scores
	right := gradient // The last loop reads each number before it replaces it.
	copy(right, scores)
	for action, mark := range marks {
		if mark == Illegal {
			legal[action] = math.Inf(-1)
		}
		if mark != Right {
			right[action] = math.Inf(-1)
		}
	}
	logZ := floats.LogSumExp(legal)
	logRight := floats.LogSumExp(right)
	byLogZ := 1 + 2*penalty*logZ
	for action := range gradient {
		gradient[action] = byLogZ*math.Exp(legal[action]-logZ) - math.Exp(right[action]-logRight)
	}
	return logZ - logRight + penalty*logZ*logZ
}

func (s *sparseStepper) Replay(step model.Step, signal Signal) error {
	b := step.Batch
	slotsOf := s.features(b)
	weights := make([]float32, nn.RoundUp(len(signal.Terms), 4*b.Cells()))
	uses := make([]nn.Use, 0, len(signal.Terms)*len(s.templates))
	for i, term := range signal.Terms {
		weights[i] = float32(term.Weight)
		for _, slot := range slotsOf(signal.States[term.Node]) {
			uses = append(uses, nn.Use{Cell: int32(i), Row: int32(slot + term.Action)})
		}
	}
	b.Rows(&s.scores, s.weights, uses, len(weights))
	b.Floats(&s.signal, weights, len(weights), 1)
	_, err := step.Descend(s.replayed)
	return err
}

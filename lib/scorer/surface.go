package scorer

import (
	"cmp"
	"hash/crc32"
	"math"
	"math/bits"
	"math/rand/v2"
	"unicode/utf8"

	"github.com/trellis/trellis/lib/feature"
	"github.com/trellis/trellis/lib/grammar"
	"github.com/trellis/trellis/lib/model"
	"github.com/trellis/trellis/lib/nn"
)

// Surface is the sparse score of anchored rules of Hall, Durrett and Klein (2014). It has a weight for each pair of a rule and
//
//   - the word or the tag on either side of its start, its split or its end;
//   - the span's length or shape, or its children's lengths;
//
// and for each pair of a node's symbol and those of the features that do not depend on the split.
//
// The pairs are hashed: that of a feature with the row r of the grammar has the weight at slot(feature)+r.
// The weights live on the host, and learn by AdaGrad.
type Surface struct {
	Common  int     `min:"1" help:"in sparse features, a word is its longest suffix that occurs this often"`
	Gain    float64 `set:"sparse-gain" min:"0" help:"they learn by AdaGrad, at this many times the rate"`
	Dropout float64 `set:"sparse-dropout" min:"0" max:"0.99" help:"on sparse features"`
}

func init() { model.Register("sparse-surface", Surface{Common: 20, Gain: 30, Dropout: 0.2}) }

type surfaceScorer struct {
	Surface
	grammar *grammar.Grammar
	classes grammar.Classes // of words
	weights []float32
	shift   int // that leaves the bits of a slot

	// Only training has these.
	gradient []float32
	squares  []float32 // the sum of each weight's squared gradients
	touched  []int32   // where gradient is not 0
}

// Build declares a table whose size follows that of the training set.
func (c Surface) Build(b *model.Builder, _ model.Encoder, g *grammar.Grammar) RuleScorer {
	var words []string
	for _, e := range b.Examples {
		words = append(words, e.Words...)
	}
	s := &surfaceScorer{Surface: c, grammar: g, classes: grammar.WordClasses(b.Network, c.Common, words)}
	slots := b.Constants("surface.bits", func() []float32 { return []float32{float32(min(max(bits.Len(uint(20*len(words))), 16), 24))} })
	s.shift = 32 - int(slots[0])
	table := b.Table("surface", nn.Zero, 1<<int(slots[0])+g.Rows()+len(g.Names()), 1)
	s.weights = table.Values()
	s.Gain *= cmp.Or(table.Group().Speed, 1)
	if table.Group().Frozen {
		s.Gain = 0
	}
	if b.Corpus != nil {
		s.gradient = make([]float32, len(s.weights))
		s.squares = b.Moments("surface.squares", len(s.weights))
	}
	return s
}

func (s *surfaceScorer) Score(b *nn.Batch, forests []*grammar.Forest) (all []ForestScores, _ error) {
	for i, place := range b.Places {
		all = append(all, s.read(b.Examples[place.Example], forests[i], b.Random))
	}
	return all, nil
}

// Learn takes AdaGrad's step, w ← w - rate·g/√(δ + Σg²). δ keeps the smallest gradients from taking whole steps.
func (s *surfaceScorer) Learn(step model.Step, forests []*grammar.Forest, objective func([]ForestScores) (float64, error)) (float64, error) {
	const delta = 0.1
	scores, _ := s.Score(step.Batch, forests)
	value, err := objective(scores)
	rate := float32(step.Rate * s.Gain)
	for _, i := range s.touched {
		g := s.gradient[i]
		s.squares[i] += g * g
		s.weights[i] -= rate * g / float32(math.Sqrt(float64(delta+s.squares[i])))
		s.gradient[i] = 0
	}
	s.touched = s.touched[:0]
	return value, err
}

// A hashedSentence is a sentence as the features read it. Word i is at i+1, between two that stand for the sentence's edges.
type hashedSentence struct {
	*surfaceScorer
	forest              *grammar.Forest
	words, tags, shapes []uint32

	// Dropout: a feature is dropped if its hash with the seed is below least, and the others are scaled up.
	seed, least uint32
	scale       float32
}

// read hashes a sentence. With a random source, it drops some features.
func (s *surfaceScorer) read(e nn.Example, forest *grammar.Forest, rng *rand.Rand) *hashedSentence {
	n := len(e.Words) + 2
	t := &hashedSentence{surfaceScorer: s, forest: forest, words: make([]uint32, n), tags: make([]uint32, n), shapes: make([]uint32, n), scale: 1}
	if rng != nil {
		t.seed = rng.Uint32()
		t.least = uint32(s.Dropout * math.MaxUint32)
		t.scale = float32(1 / (1 - s.Dropout))
	}
	for i, word := range e.Words {
		shape, _ := utf8.DecodeRuneInString(feature.Shape(word))
		t.words[i+1] = uint32(1 + s.classes.Of(word))
		t.tags[i+1] = crc32.ChecksumIEEE([]byte(e.POS[i]))
		t.shapes[i+1] = uint32(shape)
	}
	return t
}

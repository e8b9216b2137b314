package conparser

import (
	"hash/crc32"
	"math"
	"math/bits"
	"math/rand/v2"
	"unicode/utf8"

	"github.com/trellis/trellis/lib/feature"
	"github.com/trellis/trellis/lib/nn"
	"github.com/trellis/trellis/lib/structure/rules"
)

// A surface is the sparse score of Hall, Durrett and Klein (2014). It has a weight for each pair of a rule and
//
//   - the word or the tag on either side of its start, its split or its end;
//   - the span's length or shape, or its children's lengths;
//
// and for each pair of a node's symbol and those of the features that do not depend on the split.
//
// The pairs are hashed: that of a feature with the row r of the grammar has the weight at slot(feature)+r.
// The weights live on the host, and learn by AdaGrad.
type surface struct {
	grammar       *grammar
	words         classes
	dropout, gain float64
	weights       []float32
	shift         int // that leaves the bits of a slot

	// Only training has these.
	gradient []float32
	squares  []float32 // the sum of each weight's squared gradients
	touched  []int32   // where gradient is not 0
}

func (b builder) surface(g *grammar) *surface {
	var words []string
	for _, it := range b.training {
		words = append(words, it.Words...)
	}
	s := &surface{grammar: g, words: newClasses(b.network, "suffixes", suffixes, b.Common, words), dropout: b.SparseDropout, gain: b.SparseGain}
	slots := b.network.Constants("surface.bits", func() []float32 { return []float32{float32(min(max(bits.Len(uint(20*len(words))), 16), 24))} })
	for _, bits := range slots {
		s.shift = 32 - int(bits)
	}
	s.weights = b.network.Table("surface", nn.Zero, 1<<(32-s.shift)+g.rows()+len(g.ofRoot), 1).Values()
	if b.training != nil {
		s.gradient, s.squares = make([]float32, len(s.weights)), make([]float32, len(s.weights))
	}
	return s
}

// descend takes AdaGrad's step, w ← w - rate·g/√(δ + Σg²). δ keeps the faintest gradients from taking whole steps.
func (s *surface) descend(rate float64) {
	const delta = 0.1
	step := float32(rate * s.gain)
	for _, i := range s.touched {
		g := s.gradient[i]
		s.squares[i] += g * g
		s.weights[i] -= step * g / float32(math.Sqrt(float64(delta+s.squares[i])))
		s.gradient[i] = 0
	}
	s.touched = s.touched[:0]
}

// A text is a sentence as the features read it. Word i is at i+1, between two that stand for the sentence's edges.
type text struct {
	*surface
	forest              *forest
	words, tags, shapes []uint32

	// Dropout: a feature is dropped if its hash with the seed is below least, and the others are scaled up.
	seed, least uint32
	scale       float32
}

// read hashes a sentence. With a random source, it drops some features.
func (s *surface) read(it *item, rng *rand.Rand) *text {
	n := len(it.Words) + 2
	t := &text{surface: s, forest: it.forest, words: make([]uint32, n), tags: make([]uint32, n), shapes: make([]uint32, n), scale: 1}
	if rng != nil {
		t.seed, t.least, t.scale = rng.Uint32(), uint32(s.dropout*math.MaxUint32), float32(1/(1-s.dropout))
	}
	for i, word := range it.Words {
		shape, _ := utf8.DecodeRuneInString(feature.Shape(word))
		t.words[i+1], t.tags[i+1], t.shapes[i+1] = uint32(1+s.words.of(word)), crc32.ChecksumIEEE([]byte(it.POS[i])), uint32(shape)
	}
	return t
}

func mix(a, b uint32) uint32 { return (bits.RotateLeft32(a, 15) ^ b) * 0x9e3779b1 }

// lengthClass tells apart 1 to 5 words, up to 10, up to 20, and more.
func lengthClass(words int) uint32 {
	return uint32(min(words, 5) + min(words/6, 1) + min(words/11, 1) + min(words/21, 1))
}

// shape hashes the kind of the first character of each word of a span; of a long one, of two words at each end.
func (t *text) shape(start, end int) uint32 {
	shapes := t.shapes[start+1 : end+1]
	if n := len(shapes); n > 5 {
		return mix(mix(mix(mix(1, shapes[0]), shapes[1]), shapes[n-2]), shapes[n-1])
	}
	hash := uint32(2)
	for _, shape := range shapes {
		hash = mix(hash, shape)
	}
	return hash
}

// slots appends the slots of the features that dropout leaves. first is the number of the first one's template.
func (t *text) slots(to []uint32, first int, features ...uint32) []uint32 {
	for i, feature := range features {
		if hash := mix(mix(uint32(first+i+1)*0x85ebca6b, feature), 0); mix(mix(hash, t.seed), 0) >= t.least {
			to = append(to, hash>>t.shift)
		}
	}
	return to
}

// ofSpan gives the slots of the features of the words i to j-1, in the place of old.
func (t *text) ofSpan(old []uint32, i, j int) []uint32 {
	return t.slots(old[:0], 100,
		0, lengthClass(j-i), t.shape(i, j), mix(t.tags[i], t.tags[j+1]), mix(t.tags[i+1], t.tags[j]),
		t.words[i], t.words[i+1], t.words[j], t.words[j+1], t.tags[i], t.tags[i+1], t.tags[j], t.tags[j+1])
}

// ofSplit does that for their split before word k.
func (t *text) ofSplit(old []uint32, i, k, j int) []uint32 {
	return t.slots(old[:0], 0, mix(lengthClass(k-i), lengthClass(j-k)), t.words[k], t.words[k+1], t.tags[k], t.tags[k+1])
}

// symbolRow is the row that all the rules of a symbol share.
func (t *text) symbolRow(symbol int) int { return t.grammar.rows() + symbol }

func (t *text) sum(slots []uint32, row int) (sum float32) {
	weights := t.weights[row:]
	for _, slot := range slots {
		sum += weights[slot]
	}
	return t.scale * sum
}

// add sums a span's features once for each rule, whatever its splits. A forest lists a span's parts together.
func (t *text) add(scores []float64) {
	var ofSpan, ofSplit []uint32
	var last rules.Part
	var span int32
	known := make([]struct {
		span int32
		sum  float32
	}, t.symbolRow(len(t.grammar.ofRoot)))
	once := func(row int) float32 {
		if known[row].span != span {
			known[row].span, known[row].sum = span, t.sum(ofSpan, row)
		}
		return known[row].sum
	}
	for i, part := range t.forest.All() {
		moved := part.Start != last.Start || part.End != last.End
		if moved {
			ofSpan = t.ofSpan(ofSpan, part.Start, part.End)
			span++
		}
		scores[i] += float64(once(t.grammar.row(part)))
		if part.Kind == rules.Anchored {
			if moved || part.Split != last.Split {
				ofSplit = t.ofSplit(ofSplit, part.Start, part.Split, part.End)
			}
			scores[i] += float64(once(t.symbolRow(part.Symbol)) + t.sum(ofSplit, part.Rule))
		}
		last = part
	}
}

func (t *text) back(gradient []float64) {
	var slots []uint32
	push := func(slots []uint32, row int, g float32) {
		for _, slot := range slots {
			i := int(slot) + row
			if t.gradient[i] == 0 {
				t.touched = append(t.touched, int32(i))
			}
			t.gradient[i] += g
		}
	}
	for i, part := range t.forest.All() {
		if math.Abs(gradient[i]) < faint {
			continue
		}
		g := t.scale * float32(gradient[i])
		slots = t.ofSpan(slots, part.Start, part.End)
		push(slots, t.grammar.row(part), g)
		if part.Kind == rules.Anchored {
			push(slots, t.symbolRow(part.Symbol), g)
			slots = t.ofSplit(slots, part.Start, part.Split, part.End)
			push(slots, part.Rule, g)
		}
	}
}

package scorer

import (
	"math"
	"math/bits"

	"github.com/trellis/trellis/lib/structure/rules"
)

// mix hashes two numbers into one.
func mix(a, b uint32) uint32 { return (bits.RotateLeft32(a, 15) ^ b) * 0x9e3779b1 }

// lengthClass tells apart 1 to 5 words, up to 10, up to 20, and more.
func lengthClass(words int) uint32 {
	return uint32(min(words, 5) + min(words/6, 1) + min(words/11, 1) + min(words/21, 1))
}

// shape hashes the kind of the first character of each word of a span; of a long one, of two words at each end.
func (t *hashedSentence) shape(start, end int) uint32 {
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
func (t *hashedSentence) slots(to []uint32, first int, features ...uint32) []uint32 {
	for i, feature := range features {
		hash := mix(mix(uint32(first+i+1)*0x85ebca6b, feature), 0)
		if mix(mix(hash, t.seed), 0) >= t.least {
			to = append(to, hash>>t.shift)
		}
	}
	return to
}

// ofSpan gives the slots of the features of the words i to j-1, in the place of old.
func (t *hashedSentence) ofSpan(old []uint32, i, j int) []uint32 {
	return t.slots(old[:0], 100,
		0, lengthClass(j-i), t.shape(i, j), mix(t.tags[i], t.tags[j+1]), mix(t.tags[i+1], t.tags[j]),
		t.words[i], t.words[i+1], t.words[j], t.words[j+1], t.tags[i], t.tags[i+1], t.tags[j], t.tags[j+1])
}

// ofSplit does that for their split before word k.
func (t *hashedSentence) ofSplit(old []uint32, i, k, j int) []uint32 {
	return t.slots(old[:0], 0, mix(lengthClass(k-i), lengthClass(j-k)), t.words[k], t.words[k+1], t.tags[k], t.tags[k+1])
}

// symbolRow is the row that all the rules of a symbol share.
func (t *hashedSentence) symbolRow(symbol int) int { return t.grammar.Rows() + symbol }

func (t *hashedSentence) sum(slots []uint32, row int) (sum float32) {
	weights := t.weights[row:]
	for _, slot := range slots {
		sum += weights[slot]
	}
	return t.scale * sum
}

// Add sums a span's features sumOnce for each rule, whatever its splits. A forest lists a span's parts together.
func (t *hashedSentence) Add(scores []float64) {
	var ofSpan, ofSplit []uint32
	var last rules.Part
	var span int32
	known := make([]struct {
		span int32
		sum  float32
	}, t.symbolRow(len(t.grammar.Names())))
	sumOnce := func(row int) float32 {
		if known[row].span != span {
			known[row].span = span
			known[row].sum = t.sum(ofSpan, row)
		}
		return known[row].sum
	}
	for i, part := range t.forest.All() {
		newSpan := part.Start != last.Start || part.End != last.End
		if newSpan {
			ofSpan = t.ofSpan(ofSpan, part.Start, part.End)
			span++
		}
		scores[i] += float64(sumOnce(t.grammar.Row(part)))
		if part.Kind == rules.Anchored {
			if newSpan || part.Split != last.Split {
				ofSplit = t.ofSplit(ofSplit, part.Start, part.Split, part.End)
			}
			scores[i] += float64(sumOnce(t.symbolRow(part.Symbol)) + t.sum(ofSplit, part.Rule))
		}
		last = part
	}
}

// Back adds the gradient of each part to those of its features' weights.
func (t *hashedSentence) Back(gradient []float64) {
	var slots []uint32
	accumulate := func(slots []uint32, row int, g float32) {
		for _, slot := range slots {
			i := int(slot) + row
			if t.gradient[i] == 0 {
				t.touched = append(t.touched, int32(i))
			}
			t.gradient[i] += g
		}
	}
	for i, part := range t.forest.All() {
		if math.Abs(gradient[i]) < negligibleGradient {
			continue
		}
		g := t.scale * float32(gradient[i])
		slots = t.ofSpan(slots, part.Start, part.End)
		accumulate(slots, t.grammar.Row(part), g)
		if part.Kind == rules.Anchored {
			accumulate(slots, t.symbolRow(part.Symbol), g)
			slots = t.ofSplit(slots, part.Start, part.Split, part.End)
			accumulate(slots, part.Rule, g)
		}
	}
}

package nn

import . "github.com/gomlx/gomlx/pkg/core/graph"

// An Encoder gives each word of a batch a vector. Encoders nest: a BiLSTM reads embeddings, and is itself an encoder.
type Encoder interface {
	// Size is the length of the vectors.
	Size() int
	// Feed adds to the batch whatever Encode will read. It runs on the host, for every batch.
	Feed(b *Batch)
	// Encode builds the vectors, [steps, lanes, Size]. It runs once for each shape of batch.
	Encode(p *Pass) *Node
}

// A layer is an encoder that needs no more from the batch than the encoder below it.
type layer struct {
	Encoder
	size  int
	apply func(p *Pass, x *Node) *Node
}

func (l layer) Size() int            { return l.size }
func (l layer) Encode(p *Pass) *Node { return l.apply(p, l.Encoder.Encode(p)) }

// Map is the encoder that applies a function of your own to the vectors of another, giving vectors of that size.
func Map(below Encoder, size int, apply func(p *Pass, x *Node) *Node) Encoder {
	return layer{below, size, apply}
}

// Dropout drops that share of an encoder's output in training.
func Dropout(below Encoder, rate float64) Encoder {
	return Map(below, below.Size(), func(p *Pass, x *Node) *Node { return p.Dropout(x, rate) })
}

// Join is the encoder whose vectors are those of its parts, end to end.
func Join(parts ...Encoder) Encoder { return joined(parts) }

type joined []Encoder

func (j joined) Size() int {
	total := 0
	for _, part := range j {
		total += part.Size()
	}
	return total
}

func (j joined) Feed(b *Batch) {
	for _, part := range j {
		part.Feed(b)
	}
}

func (j joined) Encode(p *Pass) *Node {
	vectors := make([]*Node, len(j))
	for i, part := range j {
		vectors[i] = part.Encode(p)
	}
	return Concatenate(vectors, 2)
}

// Sum is the encoder that adds up the vectors of its terms, which are all of one size.
func Sum(terms ...Encoder) Encoder {
	if len(terms) == 1 {
		return terms[0]
	}
	return summed{terms}
}

type summed struct{ joined }

func (s summed) Size() int { return s.joined[0].Size() }

func (s summed) Encode(p *Pass) *Node {
	total := s.joined[0].Encode(p)
	for _, term := range s.joined[1:] {
		total = Add(total, term.Encode(p))
	}
	return total
}

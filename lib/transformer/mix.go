package transformer

import (
	. "github.com/gomlx/gomlx/pkg/core/graph"

	"github.com/trellis/trellis/lib/nn"
	"github.com/trellis/trellis/lib/train"
)

// A mix is a learned mean of the top layers of a frozen transformer, as in ELMo (Peters et al. 2018):
//
//	h[i] = Σ_l softmax(s)[l]·h_l[i].
//
// The transformer runs in a computation of its own, without dropout, and its vectors are an input of the batch.
type mix struct {
	transformer *Transformer
	layers      int
	shares      *nn.Param
	states      *nn.Computation
	input       nn.Input
	memory      *memory
}

// Mix declares the shares of that many top layers of a frozen transformer. The vectors of the sentences to keep are
// computed once, for this run and for later ones.
func Mix(n *nn.Network, t *Transformer, layers int, keep [][]string) (nn.Encoder, error) {
	memory, err := newMemory(n, t, layers, keep)
	m := &mix{transformer: t, layers: layers, shares: n.Param(prefix+"mix", nn.Zero, layers), memory: memory}
	m.states = n.Compute(func(p *nn.Pass) *Node {
		top := Concatenate(t.States(p)[t.Layers-layers:], 2)
		return t.pool(p, top, top.Shape().Dim(0)*top.Shape().Dim(1)) // No sentence has more words than pieces.
	})
	return m, err
}

func (m *mix) Size() int { return m.transformer.Hidden }

func (m *mix) Feed(b *nn.Batch) {
	vectors, err := m.vectors(b)
	if err != nil {
		b.Fail(err)
		return
	}
	width := m.layers * m.Size()
	values := make([]float32, b.Cells()*width)
	for _, place := range b.Places {
		sentence := vectors[key(b.Examples[place.Example].Words)]
		for word := range place.Length {
			copy(values[b.Cell(place, word)*width:][:width], sentence[word*width:])
		}
	}
	b.Floats(&m.input, values, b.Steps, b.Lanes, m.layers, m.Size())
}

// vectors gives those of each of the batch's sentences, and computes the ones that are not kept.
func (m *mix) vectors(b *nn.Batch) (map[string][]float32, error) {
	vectors := map[string][]float32{}
	var missing []train.Place // Their Start is their first row among the results.
	rows := 0
	for _, place := range b.Places {
		words := b.Examples[place.Example].Words
		sentence := key(words)
		if _, repeated := vectors[sentence]; repeated {
			continue
		}
		if vectors[sentence] = m.memory.recall(words); vectors[sentence] == nil {
			missing = append(missing, train.Place{Example: place.Example, Start: rows, Length: place.Length})
			rows += place.Length
		}
	}
	if missing == nil {
		return vectors, nil
	}
	own := nn.Gridless()
	m.transformer.feed(own, b.Examples, missing, func(place train.Place, word int) int { return place.Start + word })
	results, err := m.states.Values(own)
	if err != nil {
		return nil, err
	}
	width := m.layers * m.Size()
	for _, place := range missing {
		words := b.Examples[place.Example].Words
		vectors[key(words)] = results[0][place.Start*width:][:place.Length*width]
		m.memory.remember(words, vectors[key(words)])
	}
	return vectors, nil
}

func (m *mix) Encode(p *nn.Pass) *Node {
	shares := Reshape(Softmax(p.Weights(m.shares), 0), 1, 1, m.layers, 1)
	return ReduceSum(Mul(p.Input(&m.input), shares), 2)
}

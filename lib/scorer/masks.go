package scorer

import (
	"math/rand/v2"

	. "github.com/gomlx/gomlx/pkg/core/graph"

	"github.com/trellis/trellis/lib/nn"
)

// sentenceMasks are the dropout of global training. A replay must give the scores that the search saw, though it has
// the states in another order. So all the states of a sentence lose the same hidden units, which the host chooses.
type sentenceMasks struct {
	layers, units int
	rate          float64

	drawn []float32 // [sentences, layers·units]
	input nn.Input
}

// draw chooses the masks of a batch's sentences.
func (m *sentenceMasks) draw(sentences int, rng *rand.Rand) {
	m.drawn = make([]float32, sentences*m.layers*m.units)
	for i := range m.drawn {
		if rng.Float64() >= m.rate {
			m.drawn[i] = float32(1 / (1 - m.rate))
		}
	}
}

// feed gives each state its sentence's masks, in an array with that many rows.
func (m *sentenceMasks) feed(b *nn.Batch, states []State, rows int) {
	width := m.layers * m.units
	masks := make([]float32, rows*width)
	for i, state := range states {
		copy(masks[i*width:], m.drawn[state.Sentence*width:][:width])
	}
	b.Floats(&m.input, masks, rows, width)
}

// apply drops units from a layer's output, [states, units].
func (m *sentenceMasks) apply(p *nn.Pass, x *Node, layer int) *Node {
	return Mul(x, Slice(p.Input(&m.input), AxisRange(), AxisRange(layer*m.units, (layer+1)*m.units)))
}

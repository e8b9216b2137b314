package encoder

import (
	"math"
	"math/rand/v2"

	. "github.com/gomlx/gomlx/pkg/core/graph"

	"github.com/trellis/trellis/lib/model"
	"github.com/trellis/trellis/lib/nn"
)

// Attention is a transformer (Vaswani et al. 2017) that is trained from scratch. It knows positions only by a learned
// bias for the distance between two words, as T5 does (Raffel et al. 2020). With each head's own Q, K, V and bias,
//
//	α[i] = softmax_j(h[i]Q · h[j]K / √size + bias[j-i]),  attend(h)[i] = Σ_j α[i,j]·h[j]V.
//
// A layer is h ← h + attend(norm(h))·O, and then h ← h + FFNN(norm(h)).
type Attention struct {
	Below   model.Encoder `help:"the encoder whose vectors it reads"`
	Hidden  int           `min:"1" max:"8192" help:"the size of a word's vector in each layer"`
	Layers  int           `min:"1" max:"32" help:"layers of the encoder"`
	Heads   int           `min:"1" max:"64" help:"heads of attention in a layer, which share its units"`
	Reach   int           `min:"1" max:"512" help:"greater distances share the bias of this one"`
	Dropout float64       `min:"0" max:"0.99" help:"on what each attention and feed-forward network adds"`
}

func init() {
	model.Register("attention", Attention{Below: Plain(), Hidden: 128, Layers: 2, Heads: 4, Reach: 16, Dropout: 0.1})
}

// Build declares the layers.
func (a Attention) Build(b *model.Builder) nn.Encoder {
	x := nn.Linear(b.Network, "input", shortSighted(b, a.Below), a.Hidden, nil)
	for layer := range a.Layers {
		name := layerName(layer)
		beforeAttention := nn.NewNorm(b.Network, name+".attention.norm", a.Hidden)
		attend := a.attention(b, name+".attention")
		beforeFFNN := nn.NewNorm(b.Network, name+".ffnn.norm", a.Hidden)
		expand := nn.NewAffine(b.Network, name+".ffnn.expand", a.Hidden, 2*a.Hidden)
		contract := nn.NewAffine(b.Network, name+".ffnn.contract", 2*a.Hidden, a.Hidden)
		x = nn.Map(x, a.Hidden, func(p *nn.Pass, h *Node) *Node {
			h = Add(h, p.Dropout(attend(p, beforeAttention.Apply(p, h)), a.Dropout))
			inner := nn.ReLU(expand.Apply(p, beforeFFNN.Apply(p, h)))
			return Add(h, p.Dropout(contract.Apply(p, inner), a.Dropout))
		})
	}
	return nn.LayerNorm(b.Network, "output", x)
}

func (a Attention) attention(b *model.Builder, name string) func(p *nn.Pass, h *Node) *Node {
	size := (a.Hidden + a.Heads - 1) / a.Heads // of one head
	qkv := nn.NewAffine(b.Network, name+".qkv", a.Hidden, 3*a.Heads*size)
	out := nn.NewAffine(b.Network, name+".out", a.Heads*size, a.Hidden)
	bias := b.Param(name+".bias", a.nearFirst, 2*a.Reach+1, a.Heads)
	return func(p *nn.Pass, h *Node) *Node {
		steps := h.Shape().Dim(0)
		lanes := h.Shape().Dim(1)
		byHead := func(x *Node) *Node { return TransposeAllAxes(Reshape(x, steps, lanes, a.Heads, size), 1, 2, 0, 3) }
		projected := Split(qkv.Apply(p, h), 2, 3)
		q, k, v := byHead(projected[0]), byHead(projected[1]), byHead(projected[2]) // [lanes, heads, steps, size]

		scores := DivScalar(Einsum("lhie,lhje->lhij", q, k), math.Sqrt(float64(size)))
		offsets := Slice(p.Offsets(), AxisElem(0)) // Every lane has the same.
		rows := AddScalar(ClipScalar(offsets, -float64(a.Reach), float64(a.Reach)), a.Reach)
		scores = Add(scores, TransposeAllAxes(Gather(p.Weights(bias), InsertAxes(rows, -1)), 0, 3, 1, 2))
		visible := BroadcastToDims(InsertAxes(p.SameSentence(), 1), lanes, a.Heads, steps, steps)
		weights := Softmax(Where(visible, scores, Scalar(h.Graph(), h.DType(), -1e9)), 3)

		mixed := Einsum("lhij,lhje->lhie", weights, v)
		return out.Apply(p, Reshape(TransposeAllAxes(mixed, 2, 0, 1, 3), steps, lanes, -1))
	}
}

// nearFirst starts the heads in pairs, one looking left and one right, and each pair further than the last.
// From a bias of zeros, a short run would spend most of its steps on finding a word's neighbours.
func (a Attention) nearFirst(values []float32, _ *rand.Rand) {
	for i := range values {
		offset := i/a.Heads - a.Reach
		head := i % a.Heads
		favourite := 2*(head%2) - 1
		slope := 2 * math.Pow(0.2, float64(head/2))
		values[i] = float32(-slope * math.Abs(float64(offset-favourite)))
		if offset*favourite <= 0 {
			values[i] -= 2
		}
	}
}

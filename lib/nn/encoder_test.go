package nn

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/gomlx/gomlx/pkg/core/graph"

	"github.com/trellis/trellis/lib/corpus"
	"github.com/trellis/trellis/lib/feature"
	"github.com/trellis/trellis/lib/train"
	"github.com/trellis/trellis/lib/xla"
)

var examples = Examples([]corpus.Sentence{
	{Words: []string{"Mira", "sings"}},
	{Words: strings.Fields("the old man the boats")},
	{Words: []string{"Mira", "", strings.Repeat("long", 20)}},
})

// In crowded, the first sentence lies between two others, and beside padding.
var (
	alone   = train.Grid{Steps: 2, Lanes: 1, Places: []train.Place{{Example: 0, Length: 2}}}
	crowded = train.Grid{Steps: 11, Lanes: 2, Places: []train.Place{
		{Example: 0, Lane: 1, Start: 5, Length: 2}, {Example: 1, Lane: 1, Length: 5}, {Example: 2, Lane: 1, Start: 7, Length: 3},
	}}
)

func words(n *Network) Encoder {
	return Embed(n, Embedding{Name: "word", Size: 4, Symbols: func(e Example) []string { return e.Words }}, examples)
}

func encoders(t *testing.T) map[string]func(n *Network) Encoder {
	templates, err := feature.Parse([]string{"lower[-1]|suffix2[0]", "word[1]"})
	if err != nil {
		t.Fatal(err)
	}
	return map[string]func(n *Network) Encoder{
		"window":         func(n *Network) Encoder { return Linear(n, "l", Window(n, "w", words(n), 2), 3, graph.Tanh) },
		"stacked bilstm": func(n *Network) Encoder { return BiLSTM(n, "b", BiLSTM(n, "a", words(n), 3), 3) },
		"highway":        func(n *Network) Encoder { return HighwayLSTM(n, "h", words(n), 3, xla.Backward, 0) },
		"sentence":       func(n *Network) Encoder { return SentenceCNN(n, "s", words(n), 1, 5) },
		"character lstm": func(n *Network) Encoder { return CharacterLSTM(n, "c", 3, examples) },
		"character cnn":  func(n *Network) Encoder { return CharacterCNN(n, "c", 3, examples) },
		"sparse and dense": func(n *Network) Encoder {
			return Sum(words(n), Sparse(n, Features{Name: "s", Size: 4, Templates: templates}, examples))
		},
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func within(a, b []float32, tolerance float64) bool {
	return slices.EqualFunc(a, b, func(x, y float32) bool { return math.Abs(float64(x-y)) <= tolerance })
}

// A probe is a loss on the vectors of the first sentence, wherever it lies.
type probe struct {
	encoder     Encoder
	weights     Input
	computation *Computation
}

func newProbe(n *Network, encoder Encoder) *probe {
	pr := &probe{encoder: encoder}
	pr.computation = n.Computation(func(p *Pass) []*graph.Node {
		return []*graph.Node{graph.ReduceAllSum(graph.Mul(encoder.Encode(p), p.Input(&pr.weights)))}
	})
	return pr
}

// measure gives the loss, and its gradient by each array of the network's State.
func (pr *probe) measure(grid train.Grid) (float64, [][]float32) {
	n, b, size := pr.computation.network, NewBatch(grid, examples, nil), pr.encoder.Size()
	pr.encoder.Feed(b)
	weights := make([]float32, grid.Cells()*size)
	for i := range 2 * size {
		weights[grid.Cell(grid.Places[0], i/size)*size+i%size] = float32(math.Cos(float64(i)))
	}
	b.Floats(&pr.weights, weights, grid.Steps, grid.Lanes, size)
	arrays, _, err := pr.computation.run(forLoss, b, nil, nil)
	results := must(xla.Download(must(arrays, err)))
	gradients, rest := slices.Clone(results[1:1+len(n.params)]), results[1+len(n.params):]
	for _, table := range n.tables {
		dense, k := make([]float32, len(table.values)), 0
		for _, input := range b.inputs {
			if input.table == table {
				var g rowGradient
				g.collect(table, input.uses, rest[k])
				for i, row := range g.rows {
					copy(dense[int(row)*table.dim:], g.sums[i*table.dim:][:table.dim])
				}
			}
			if input.table != nil {
				k++
			}
		}
		gradients = append(gradients, dense)
	}
	return float64(results[0][0]), gradients
}

func TestEncodersIgnoreTheirNeighboursAndHaveTheRightGradient(t *testing.T) {
	for name, build := range encoders(t) {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			n := New(1)
			pr := newProbe(n, build(n))
			want, gradients := pr.measure(alone)
			got, again := pr.measure(crowded)
			if math.Abs(got-want) > 1e-5 || !within(slices.Concat(gradients...), slices.Concat(again...), 1e-5) {
				t.Fatalf("alone the loss is %v, and in a batch %v; or their gradients differ", want, got)
			}
			arrays, rng := must(n.State()).Arrays, rand.New(rand.NewPCG(1, 1))
			for i, array := range arrays {
				const h = 1e-3
				direction, slope := make([]float32, len(array.Values)), 0.0
				for j := range direction {
					direction[j] = 2*rng.Float32() - 1
					slope += float64(direction[j] * gradients[i][j])
				}
				at := func(step float32) float64 {
					moved := slices.Clone(arrays)
					moved[i].Values = slices.Clone(array.Values)
					for j := range direction {
						moved[i].Values[j] += step * direction[j]
					}
					must(0, n.restore(moved))
					value, _ := pr.measure(crowded)
					return value
				}
				if difference := (at(h) - at(-h)) / (2 * h); !(math.Abs(difference-slope) < 5e-4+0.01*math.Abs(slope)) {
					t.Errorf("%s: the gradient gives a slope of %v, and finite differences %v", array.Name, slope, difference)
				}
			}
		})
	}
}

func TestTheLSTMLoopEqualsItsSteps(t *testing.T) {
	n := New(1)
	below := words(n)
	cell := NewCell(n, "l", 4, 3, xla.Forward)
	b := NewBatch(alone, examples, nil)
	below.Feed(b)
	got := must(n.Computation(func(p *Pass) []*graph.Node {
		x := below.Encode(p)
		h := graph.Const(x.Graph(), [][]float32{{0, 0, 0}})
		first, c := cell.Step(p, graph.Reshape(graph.Slice(x, graph.AxisElem(0)), 1, 4), h, h)
		second, _ := cell.Step(p, graph.Reshape(graph.Slice(x, graph.AxisElem(1)), 1, 4), first, c)
		return []*graph.Node{cell.Run(p, p.Sequences, x), first, second}
	}).Values(b))
	if !within(got[0], slices.Concat(got[1:]...), 1e-6) {
		t.Errorf("the loop gives %v, and the steps %v", got[0], got[1:])
	}
}

func TestMaxOverTimeEqualsItsDefinition(t *testing.T) {
	const filters = 2
	long := train.Grid{Steps: 32, Lanes: 1, Places: []train.Place{{Length: 26}, {Start: 26, Length: 4}}}
	x, distances := make([]float32, long.Cells()*filters), make([]float32, (2*farthest+1)*filters)
	rng := rand.New(rand.NewPCG(1, 1))
	Uniform(1)(x, rng)
	Uniform(1)(distances, rng)
	var inX, inDistances Input
	b := NewBatch(long, nil, nil)
	b.Floats(&inX, x, long.Steps, 1, filters)
	b.Floats(&inDistances, distances, 2*farthest+1, filters)
	got := must(New(1).Computation(func(p *Pass) []*graph.Node {
		return []*graph.Node{maxOverTime(p.Sequences, p.Input(&inX), p.Input(&inDistances))}
	}).Values(b))[0]
	for _, place := range long.Places {
		for i := range place.Length * filters {
			word, f, want := i/filters, i%filters, float32(-9)
			for j := range place.Length {
				want = max(want, x[long.Cell(place, j)*filters+f]+distances[(min(max(j-word, -farthest), farthest)+farthest)*filters+f])
			}
			if value := got[long.Cell(place, word)*filters+f]; value != want {
				t.Fatalf("word %d of %+v: got %v, want %v", word, place, value, want)
			}
		}
	}
}

func TestEmbeddingsKeepPretrainedVectorsAndForgetRareWords(t *testing.T) {
	n := New(1)
	vectors := &corpus.Vectors{Dim: 1, Words: []string{"sings", "unseen", "sings"}, Values: []float32{7, 8, 9}}
	l := Embed(n, Embedding{Name: "w", Size: 1, Rare: 1, Vectors: vectors, Symbols: func(e Example) []string { return e.Words }}, examples).(*lookup)
	if l.table.Row(l.row("sings", nil))[0] != 7 || l.table.Row(l.row("unseen", nil))[0] != 8 || l.row("nowhere", nil) != 0 {
		t.Errorf("the table is %v for %q", l.table.values, l.vocabulary.symbols)
	}
	rng := rand.New(rand.NewPCG(1, 1))
	for word, want := range map[string]float64{"sings": 1.0 / 2, "Mira": 1.0 / 3} {
		unknowns := 0.0
		for range 10000 {
			if l.row(word, rng) == 0 {
				unknowns++
			}
		}
		if math.Abs(unknowns/10000-want) > 0.02 {
			t.Errorf("%s was unknown %v times in 10,000", word, unknowns)
		}
	}
}

package head

import (
	"cmp"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"

	. "github.com/gomlx/gomlx/pkg/core/graph"

	"github.com/trellis/trellis/lib/corpus"
	"github.com/trellis/trellis/lib/feature"
	"github.com/trellis/trellis/lib/metric"
	"github.com/trellis/trellis/lib/model"
	"github.com/trellis/trellis/lib/nn"
	"github.com/trellis/trellis/lib/result"
	"github.com/trellis/trellis/lib/task"
	"github.com/trellis/trellis/lib/train"
)

// Ranking is the language model of Collobert et al. (2011), which learns word vectors from unlabelled text.
// A network f scores a window of words. It learns to score each real window x at least 1 above the same window with
// a random word w in the middle:
//
//	loss = Σ_x mean_w max(0, 1 - f(x) + f(x with w)).
//
// It predicts no annotation, and takes no encoder: its product is its own table of vectors. Its score is the share of
// held-out windows that it ranks above a corrupted copy.
type Ranking struct {
	Embedding int `min:"1" max:"4096" help:"the size of the word vectors"`
	Words     int `min:"2" help:"how many of the commonest words get a vector"`
	Radius    int `min:"1" max:"20" help:"the words read on each side"`
	Hidden    int `min:"1" max:"8192" help:"units in a hidden layer"`
	Layers    int `min:"1" max:"32" help:"hidden layers"`
	Noise     int `min:"1" max:"64" help:"corrupted copies of each window"`
}

func init() {
	model.Register("ranking", Ranking{Embedding: 50, Words: 30000, Radius: 5, Hidden: 100, Layers: 1, Noise: 4})
}

// Layer is none that a corpus has: any text will do.
func (Ranking) Layer() corpus.Task { return task.Ranking }

// Reads says that it takes no encoder.
func (Ranking) Reads() (bool, model.Encoder) { return false, nil }

// unknownWord is word 0. WikiText writes its rare words this way too.
const unknownWord = "<unk>"

type ranker struct {
	words  *nn.Vocabulary
	table  *nn.Table
	copies int

	real, noise   nn.Input
	margins, loss *nn.Computation
}

// Build declares the network. Its first layer is linear in each word, so a corrupted window differs from the real one
// by a term for the middle word alone, and the rest of the window is multiplied out only once.
func (h Ranking) Build(b *model.Builder, _ model.Encoder) model.Output {
	var text []corpus.Sentence
	if b.Corpus != nil {
		text = b.Corpus.Train
	}
	b.Learn(task.Text{}, text)
	r := &ranker{words: b.Vocabulary("word", func() []string { return commonest(text, h.Words) }), copies: h.Noise}
	if len(r.words.Symbols()) < 3 {
		b.Refuse("the text has fewer than two different words")
	}
	r.table = b.Table("word", nn.Uniform(0.2), len(r.words.Symbols()), h.Embedding)
	padding := b.Param("padding", nn.Uniform(0.2), 1, 1, h.Embedding)
	around := nn.NewAffine(b.Network, "around", 2*h.Radius*h.Embedding, h.Hidden)
	middle := nn.NewAffine(b.Network, "middle", h.Embedding, h.Hidden)
	var above []nn.Affine
	for layer := 2; layer <= h.Layers; layer++ {
		above = append(above, nn.NewAffine(b.Network, fmt.Sprint("layer", layer), h.Hidden, h.Hidden))
	}
	above = append(above, nn.NewAffine(b.Network, "score", h.Hidden, 1))

	// margins is f(real) - f(corrupted), [copies, steps, lanes].
	margins := func(p *nn.Pass) *Node {
		x := p.Input(&r.real)
		var neighbours []*Node
		for offset := -h.Radius; offset <= h.Radius; offset++ {
			if offset != 0 {
				neighbours = append(neighbours, p.Neighbour(x, offset, BroadcastToShape(p.Weights(padding), x.Shape())))
			}
		}
		middles := Concatenate([]*Node{InsertAxes(x, 0), p.Input(&r.noise)}, 0)
		f := Add(InsertAxes(around.Apply(p, Concatenate(neighbours, 2)), 0), middle.Apply(p, middles))
		for _, layer := range above {
			f = layer.Apply(p, nn.HardTanh(f))
		}
		return Squeeze(Sub(Slice(f, AxisElem(0)), Slice(f, AxisRange(1))), 3)
	}
	r.margins = b.Compute(margins)
	r.loss = b.Compute(func(p *nn.Pass) *Node {
		hinge := ReduceMean(nn.ReLU(OneMinus(margins(p))), 0)
		return ReduceAllSum(Where(p.Filled(), hinge, ZerosLike(hinge)))
	})
	return r
}

// commonest lists the unknown word, and then up to that many normal forms, by falling count.
func commonest(sentences []corpus.Sentence, limit int) []string {
	counts := map[string]int{}
	for _, s := range sentences {
		for _, word := range feature.Each(s.Words, feature.Normal) {
			if word != unknownWord && word != "" && !strings.ContainsAny(word, " \t") { // A file of vectors cannot hold white space.
				counts[word]++
			}
		}
	}
	words := slices.SortedFunc(maps.Keys(counts), func(a, b string) int { return cmp.Or(counts[b]-counts[a], cmp.Compare(a, b)) })
	return append([]string{unknownWord}, words[:min(limit, len(words))]...)
}

// feed gives the batch its words, and for each of them random words from the whole vocabulary.
func (r *ranker) feed(b *nn.Batch, rng *rand.Rand) {
	var words, noise []nn.Use
	for _, place := range b.Places {
		for i, word := range b.Examples[place.Example].Words {
			cell := b.Cell(place, i)
			words = append(words, nn.Use{Cell: int32(cell), Row: max(r.words.Number(feature.Normal(word)), 0)})
			for k := range r.copies {
				noise = append(noise, nn.Use{Cell: int32(k*b.Cells() + cell), Row: rng.Int32N(int32(len(r.words.Symbols())))})
			}
		}
	}
	b.Rows(&r.real, r.table, words, b.Steps, b.Lanes)
	b.Rows(&r.noise, r.table, noise, r.copies, b.Steps, b.Lanes)
}

func (r *ranker) Learn(step model.Step) (float64, error) {
	r.feed(step.Batch, step.Batch.Random)
	return step.Descend(r.loss)
}

func (*ranker) Decode(*nn.Batch, int) ([]result.Analysis, error) { return nil, task.ErrNoAnnotation }

// Score counts the windows that score above their corrupted copies. The same sentences always get the same copies.
func (r *ranker) Score(sentences []corpus.Sentence) (metric.Tally, error) {
	tally := metric.Tally{Measure: metric.Accuracy, Sentences: make([]metric.Counts, len(sentences))}
	examples := nn.Examples(sentences)
	noise := rand.New(rand.NewPCG(0, 0))
	for _, grid := range train.Pack(nn.Lengths(examples), 1536, nil) {
		b := nn.NewBatch(grid, examples, nil)
		r.feed(b, noise)
		margins, err := r.margins.Values(b)
		if err != nil {
			return tally, err
		}
		for _, place := range grid.Places {
			counts := metric.Counts{Gold: place.Length, Predicted: place.Length}
			for i := range place.Length {
				if margins[0][grid.Cell(place, i)] > 0 {
					counts.Correct++
				}
			}
			tally.Sentences[place.Example] = counts
		}
	}
	return tally, nil
}

// Vectors copies the word vectors, commonest word first. The words are in the form of feature.Normal.
func (r *ranker) Vectors() *corpus.Vectors {
	dim := len(r.table.Row(0))
	return &corpus.Vectors{Dim: dim, Words: slices.Clone(r.words.Symbols()[1:]), Values: slices.Clone(r.table.Values()[dim:])}
}

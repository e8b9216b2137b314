package nn

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/gomlx/gomlx/pkg/core/graph"

	"github.com/trellis/trellis/lib/corpus"
)

// Symbols gives one symbol for each word of an example: the word itself, say, or its tag.
type Symbols func(e Example) []string

// An Embedding describes a table with a vector for each symbol of the training set, and one for all unknown symbols.
type Embedding struct {
	Name    string
	Size    int
	Symbols Symbols

	// Rare teaches the unknown symbol's vector: in training, it replaces a symbol that occurs c times
	// with probability Rare/(Rare+c).
	Rare float64
	// Vectors, if any, are the initial values, and have that Size. Their other symbols join the vocabulary,
	// and keep their vectors as they are.
	Vectors *corpus.Vectors
}

// unknown is symbol 0 of every embedding. No reader gives a word that holds a line break.
const unknown = "\nunknown"

// Embed declares an embedding, and gives the encoder that looks words up in it. A reopened network needs no examples.
func Embed(n *Network, e Embedding, training []Example) Encoder {
	var seen census
	for _, example := range training {
		seen.add(e.Symbols(example)...)
	}
	l := &lookup{Embedding: e}
	l.vocabulary = n.OpenVocabulary(e.Name, func() []string {
		all := census{}
		all.add(unknown)
		all.add(seen.order...)
		if e.Vectors != nil {
			all.add(e.Vectors.Words...)
		}
		return all.order
	})
	l.table = n.Embeddings(e.Name, l.initial, len(l.vocabulary.symbols), e.Size)
	l.forget = make([]float32, len(l.vocabulary.symbols))
	for _, symbol := range seen.order {
		if row := l.vocabulary.Number(symbol); row > 0 {
			l.forget[row] = float32(e.Rare / (e.Rare + float64(seen.counts[symbol])))
		}
	}
	l.Vectors = nil
	return l
}

type lookup struct {
	Embedding
	vocabulary *Vocabulary
	table      *Table
	forget     []float32 // for each symbol, the probability that training sees it as unknown
	input      Input
}

func (l *lookup) initial(values []float32, rng *rand.Rand) {
	Uniform(math.Sqrt(3/float64(l.Embedding.Size)))(values, rng)
	if l.Vectors == nil {
		return
	}
	dim := l.Vectors.Dim
	for i, word := range slices.Backward(l.Vectors.Words) { // Of a repeated word, the first vector counts.
		copy(values[int(l.vocabulary.Number(word))*dim:][:dim], l.Vectors.Row(i))
	}
}

func (l *lookup) Size() int { return l.Embedding.Size }

func (l *lookup) Feed(b *Batch) {
	uses := make([]Use, 0, b.Cells())
	for _, place := range b.Places {
		for i, symbol := range l.Symbols(b.Examples[place.Example]) {
			uses = append(uses, Use{Cell: int32(b.Cell(place, i)), Row: l.row(symbol, b.Random)})
		}
	}
	b.Rows(&l.input, l.table, uses, b.Steps, b.Lanes)
}

func (l *lookup) row(symbol string, rng *rand.Rand) int32 {
	row := max(l.vocabulary.Number(symbol), 0)
	if rng != nil && l.forget[row] > 0 && rng.Float32() < l.forget[row] {
		return 0
	}
	return row
}

func (l *lookup) Encode(p *Pass) *graph.Node { return p.Input(&l.input) }

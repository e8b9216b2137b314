package nn

import (
	. "github.com/gomlx/gomlx/pkg/core/graph"

	"github.com/trellis/trellis/lib/train"
	"github.com/trellis/trellis/lib/xla"
)

const (
	longestSpelling = 24 // of a longer word, the encoders read the two ends
	characterSize   = 30
)

// CharacterLSTM gives each word the last states of a forward and a backward LSTM over its characters
// (Lample et al. 2016): 2·hidden numbers.
func CharacterLSTM(n *Network, name string, hidden int, training []Example) Encoder {
	s := newSpelling(n, name, 2*hidden, training)
	forward := NewCell(n, name+".forward", characterSize, hidden, xla.Forward)
	backward := NewCell(n, name+".backward", characterSize, hidden, xla.Backward)
	s.read = func(p *Pass, words Sequences, x *Node) *Node {
		h := RunBoth(p, words, x, forward, backward)
		return Concatenate([]*Node{Pick(Columns(h, 0, hidden), p.Input(&s.last)), Pick(Columns(h, hidden, 2*hidden), p.Input(&s.first))}, 2)
	}
	return s
}

// CharacterCNN gives each word the maximum of each filter, three characters wide, over its characters
// (Chiu and Nichols 2016).
func CharacterCNN(n *Network, name string, filters int, training []Example) Encoder {
	s := newSpelling(n, name, filters, training)
	convolution := NewAffine(n, name+".filters", 3*characterSize, filters)
	s.read = func(p *Pass, words Sequences, x *Node) *Node {
		x = convolution.Apply(p, window(words, x, 1, ZerosLike(x)))
		// After the round for a reach r, each cell holds the maximum over the 2r cells from it on.
		for reach := 1; reach < longestSpelling; reach *= 2 {
			later := words.Neighbour(x, reach, x)
			x = Where(GreaterThan(later, x), later, x)
		}
		return Pick(x, p.Input(&s.first))
	}
	return s
}

// Pick looks up cells of x, [steps, lanes, size], by their row-major indices. The result is [cells' shape..., size].
func Pick(x, cells *Node) *Node {
	return Gather(Reshape(x, -1, x.Shape().Dim(-1)), InsertAxes(cells, -1))
}

// A spelling lays the characters of a batch's distinct words in a grid of their own, so each is read only once.
type spelling struct {
	size       int
	vocabulary *Vocabulary
	table      *Table
	read       func(p *Pass, words Sequences, characters *Node) *Node

	layout      Layout
	characters  Input
	first, last Input // for each cell of the batch, where its word's ends lie in that grid
}

func newSpelling(n *Network, name string, size int, training []Example) *spelling {
	vocabulary := n.OpenVocabulary(name, func() []string {
		var seen census
		for _, example := range training {
			for _, word := range example.Words {
				for _, r := range word {
					seen.add(string(r))
				}
			}
		}
		// A character seen once stays unknown, which teaches that symbol's vector.
		return append([]string{unknown}, seen.above(1)...)
	})
	return &spelling{size: size, vocabulary: vocabulary, table: n.Embeddings(name, Uniform(0.5), len(vocabulary.symbols), characterSize)}
}

func (s *spelling) Size() int { return s.size }

func (s *spelling) spell(word string) []int32 {
	var rows []int32
	for _, r := range word {
		rows = append(rows, max(s.vocabulary.Number(string(r)), 0))
	}
	if len(rows) > longestSpelling {
		return append(rows[:longestSpelling/2], rows[len(rows)-longestSpelling/2:]...)
	}
	if len(rows) == 0 {
		return []int32{0}
	}
	return rows
}

func (s *spelling) Feed(b *Batch) {
	numbers := map[string]int{}
	var spellings [][]int32
	var lengths []int
	for _, place := range b.Places {
		for _, word := range b.Examples[place.Example].Words {
			if _, found := numbers[word]; !found {
				numbers[word] = len(spellings)
				spellings = append(spellings, s.spell(word))
				lengths = append(lengths, len(spellings[numbers[word]]))
			}
		}
	}
	// Lanes come in lots of one character for each cell of the batch, which leaves few shapes to compile.
	grid := train.PackInOne(longestSpelling, max(1, b.Cells()/longestSpelling), lengths)
	var uses []Use
	places := make([]train.Place, len(spellings))
	for _, place := range grid.Places {
		places[place.Example] = place
		for i, row := range spellings[place.Example] {
			uses = append(uses, Use{Cell: int32(grid.Cell(place, i)), Row: row})
		}
	}
	first, last := make([]int32, b.Cells()), make([]int32, b.Cells())
	for _, place := range b.Places {
		for i, word := range b.Examples[place.Example].Words {
			at, cell := places[numbers[word]], b.Cell(place, i)
			first[cell], last[cell] = int32(grid.Cell(at, 0)), int32(grid.Cell(at, at.Length-1))
		}
	}
	s.layout.Feed(b, grid)
	b.Rows(&s.characters, s.table, uses, grid.Steps, grid.Lanes)
	b.Ints(&s.first, first, b.Steps, b.Lanes)
	b.Ints(&s.last, last, b.Steps, b.Lanes)
}

func (s *spelling) Encode(p *Pass) *Node {
	return s.read(p, s.layout.Sequences(p), p.Input(&s.characters))
}

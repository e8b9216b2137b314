package nn

import (
	"fmt"
	"slices"

	"github.com/trellis/trellis/lib/train"
)

// A Vocabulary numbers symbols from 0.
type Vocabulary struct {
	symbols []string
	numbers map[string]int32
	added   int // how many of the symbols an extended network has added
}

// Vocabulary declares a list of symbols that is saved with the weights. Only a new network calls list.
func (n *Network) Vocabulary(name string, list func() []string) *Vocabulary {
	name = n.unique("vocabulary", name)
	v := &Vocabulary{symbols: n.symbols(name, list)}
	v.numbers = make(map[string]int32, len(v.symbols))
	for i, symbol := range v.symbols {
		v.numbers[symbol] = int32(i)
	}
	n.vocabularies = append(n.vocabularies, train.Vocabulary{Name: name, Symbols: v.symbols})
	return v
}

func (n *Network) symbols(name string, list func() []string) []string {
	if n.saved == nil {
		return list()
	}
	for _, saved := range n.saved.Vocabularies {
		if saved.Name == name {
			return saved.Symbols
		}
	}
	n.fail(fmt.Errorf("the saved model lacks the vocabulary %q", name))
	return nil
}

// Vocabularies lists those that have been declared. Do not change them.
func (n *Network) Vocabularies() []train.Vocabulary { return n.vocabularies }

// Symbols lists the symbols in the order of their numbers. Do not change it.
func (v *Vocabulary) Symbols() []string { return v.symbols }

// Number is the symbol's number, or -1 if it has none.
func (v *Vocabulary) Number(symbol string) int32 {
	if number, found := v.numbers[symbol]; found {
		return number
	}
	return -1
}

// A census counts symbols, and remembers the order in which they first came.
type census struct {
	order  []string
	counts map[string]int
}

func (c *census) add(symbols ...string) {
	if c.counts == nil {
		c.counts = map[string]int{}
	}
	for _, symbol := range symbols {
		if c.counts[symbol] == 0 {
			c.order = append(c.order, symbol)
		}
		c.counts[symbol]++
	}
}

// above lists the symbols that came more than that many times.
func (c *census) above(count int) []string {
	return slices.DeleteFunc(slices.Clone(c.order), func(symbol string) bool { return c.counts[symbol] <= count })
}

package nn

import (
	"fmt"
	"slices"

	"github.com/trellis/trellis/lib/train"
)

// Extend starts a network that goes on from a saved state. It has every saved weight, and its open vocabularies take
// new symbols after the saved ones. The weights of those symbols are new, and follow from the seed.
func Extend(seed uint64, saved train.State) *Network {
	n := New(seed)
	n.saved = &saved
	n.extending = true
	return n
}

// Extending reports whether the network is from [Extend].
func (n *Network) Extending() bool { return n.extending }

// OpenVocabulary is Vocabulary for symbols, such as words or labels, to which an extended network may add.
// Any axis with one index for each symbol grows with it. For another layout, see [Network.Axis].
func (n *Network) OpenVocabulary(name string, list func() []string) *Vocabulary {
	v := n.Vocabulary(name, list)
	if !n.extending || n.err != nil {
		return v
	}
	v.symbols = slices.Clone(v.symbols)
	for _, symbol := range list() {
		if v.Number(symbol) < 0 {
			v.numbers[symbol] = int32(len(v.symbols))
			v.symbols = append(v.symbols, symbol)
			v.added++
		}
	}
	n.vocabularies[len(n.vocabularies)-1].Symbols = v.symbols
	n.Axis(v.Inherited(), v.symbols)
	return v
}

// Inherited lists the symbols without those that an extended network has added.
func (v *Vocabulary) Inherited() []string { return v.symbols[:len(v.symbols)-v.added] }

// A growth says where each index of a longer axis was in the saved one: -1 for nowhere.
type growth struct {
	before  int
	sources []int
}

// Axis names the indices of an axis as they were saved, and as they are now. It applies to the weights declared after
// it that have an axis of those two lengths. A new symbol starts as the unknown one, if the axis has that.
func (n *Network) Axis(saved, now []string) {
	if len(saved) == len(now) {
		return
	}
	places := make(map[string]int, len(saved))
	for i, name := range saved {
		places[name] = i
	}
	g := growth{before: len(saved)}
	fallback := slices.Index(saved, unknown)
	for _, name := range now {
		source, found := places[name]
		if !found {
			source = fallback
		}
		g.sources = append(g.sources, source)
	}
	n.growths = append(n.growths, g)
}

// RepeatedAxis declares an axis that is several copies, end to end, of the latest one of that length.
func (n *Network) RepeatedAxis(copies, length int) {
	for _, one := range slices.Backward(n.growths) {
		if len(one.sources) != length {
			continue
		}
		all := growth{before: copies * one.before}
		for block := range copies {
			for _, source := range one.sources {
				if source >= 0 {
					source += block * one.before
				}
				all.sources = append(all.sources, source)
			}
		}
		n.growths = append(n.growths, all)
		return
	}
}

// sources gives the saved index of each index of an axis, by the latest growth that fits, or else nil.
func (n *Network) sources(before, now int) []int {
	if before == now {
		same := make([]int, now)
		for i := range same {
			same[i] = i
		}
		return same
	}
	for _, g := range slices.Backward(n.growths) {
		if g.before == before && len(g.sources) == now {
			return g.sources
		}
	}
	return nil
}

// inherit gives the initial values of an extended network's array.
func (n *Network) inherit(name string, init Init, dims []int) ([]float32, error) {
	i := slices.IndexFunc(n.saved.Arrays, func(a train.Array) bool { return a.Name == name && len(a.Dims) == len(dims) })
	if i < 0 {
		return nil, fmt.Errorf("the saved model lacks the weights %s: leave the settings that shape it as they were", name)
	}
	saved := n.saved.Arrays[i]
	if slices.Equal(saved.Dims, dims) {
		return slices.Clone(saved.Values), nil
	}
	sources := make([][]int, len(dims))
	for axis := range dims {
		if sources[axis] = n.sources(saved.Dims[axis], dims[axis]); sources[axis] == nil {
			return nil, fmt.Errorf("the saved weights %s cannot go from the shape %v to %v: a setting that shapes them has changed, "+
				"or the data has new labels and this model takes none", name, saved.Dims, dims)
		}
	}
	values := make([]float32, size(dims))
	init(values, n.rng)
	copyAlong(values, saved.Values, saved.Dims, sources)
	return values, nil
}

// copyAlong copies a row-major array of those dimensions into a larger one.
func copyAlong(to, from []float32, dims []int, sources [][]int) {
	if len(to) == len(from) {
		copy(to, from)
		return
	}
	if len(from) == 0 {
		return
	}
	toStride := len(to) / len(sources[0])
	fromStride := len(from) / dims[0]
	for i, source := range sources[0] {
		if source >= 0 {
			copyAlong(to[i*toStride:][:toStride], from[source*fromStride:][:fromStride], dims[1:], sources[1:])
		}
	}
}

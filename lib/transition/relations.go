package transition

import (
	"maps"
	"slices"

	"github.com/trellis/trellis/lib/corpus"
)

// Relations are the labels that a parser can give. The two lists are apart so that "root" never
// labels an arc between words. An empty list stands for the one label "", so the zero value
// makes an unlabelled parser.
type Relations struct {
	Arcs  []string `json:"arcs"`  // of an arc between two words
	Roots []string `json:"roots"` // of the root word; most treebanks have only one
}

// RelationsOf collects the labels of a treebank, in sorted order.
func RelationsOf(sentences []corpus.Sentence) Relations {
	arcs, roots := map[string]bool{}, map[string]bool{}
	for _, s := range sentences {
		for i := range min(len(s.Heads), len(s.Relations)) {
			if s.Heads[i] == 0 {
				roots[s.Relations[i]] = true
			} else {
				arcs[s.Relations[i]] = true
			}
		}
	}
	return Relations{Arcs: slices.Sorted(maps.Keys(arcs)), Roots: slices.Sorted(maps.Keys(roots))}
}

// labels numbers a list of names.
type labels struct {
	names []string
	index map[string]int
}

func newLabels(names []string) labels {
	l := labels{slices.Clone(names), make(map[string]int, len(names))}
	for i, name := range slices.Backward(names) {
		l.index[name] = i
	}
	return l
}

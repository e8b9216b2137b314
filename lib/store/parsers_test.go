package store

import (
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/trellis/trellis/lib/corpus"
	"github.com/trellis/trellis/lib/preset"
)

// Each sample has learned one sentence by heart, its tags included, so it gives that back from the words alone.
func TestParsersOfVersion1StillOpen(t *testing.T) {
	over := func(label string, children ...*corpus.Tree) *corpus.Tree {
		return &corpus.Tree{Label: label, Children: children}
	}
	gold := corpus.Sentence{
		Words: strings.Fields("Mira left the city"), POS: strings.Fields("NNP VBD DT NN"),
		Heads: []int{2, 0, 4, 2}, Relations: strings.Fields("nsubj root det obj"),
		Tree: over("TOP", over("S", over("NP", &corpus.Tree{Label: "NNP", Word: "Mira"}),
			over("VP", &corpus.Tree{Label: "VBD", Word: "left"}, over("NP", &corpus.Tree{Label: "DT", Word: "the"}, &corpus.Tree{Label: "NN", Word: "city"})))),
	}
	for _, name := range []string{"biaffine", "bilstm-transition", "span-crf", "pcfg"} {
		t.Run(name, func(t *testing.T) {
			p, dir := must(preset.Find(name)), filepath.Join("testdata", "v1", name)
			got := must(must(Open(dir)).Predict([]corpus.Sentence{{Words: gold.Words}}))[0]
			if p.Task == corpus.Dependency {
				got.Tree = gold.Tree
			} else {
				got.Heads, got.Relations = gold.Heads, gold.Relations
			}
			if !reflect.DeepEqual(got.Heads, gold.Heads) || !reflect.DeepEqual(got.Relations, gold.Relations) || got.Tree.String() != gold.Tree.String() {
				t.Errorf("got %v, %v and %v", got.Heads, got.Relations, got.Tree)
			}
		})
	}
}

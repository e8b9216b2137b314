package grammar

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/trellis/trellis/data"
	"github.com/trellis/trellis/lib/corpus"
	"github.com/trellis/trellis/lib/internal/modeltest"
	"github.com/trellis/trellis/lib/task"
)

func must[T any](value T, err error) T { return modeltest.Must(value, err) }

func checkRoundTrips(t *testing.T, sentences []corpus.Sentence, annotations ...annotation) {
	t.Helper()
	for _, s := range must(task.Treebank(sentences)) {
		phrases := task.Phrases(s.Tree)
		for _, a := range annotations {
			nodes := a.binarise(phrases, s.POS)
			if back := task.TreeOf(unbinarise(nodes), &s); len(nodes) != 2*len(s.Words)-1 || back.String() != s.Tree.String() {
				t.Fatalf("with %+v, %v has %d nodes and comes back as %v", a, s.Tree, len(nodes), back)
			}
		}
	}
}

func TestBinarisingAndUndoingIsTheIdentity(t *testing.T) {
	sentences := modeltest.Trees(t, modeltest.AwkwardTrees).Train
	checkRoundTrips(t, sentences, annotation{}, annotation{1, false}, annotation{3, true})
	var got []string
	for _, node := range (annotation{1, true}).binarise(task.Phrases(sentences[3].Tree), task.LeafTags(sentences[3].Tree)) {
		got = append(got, readable(node.Label))
	}
	if want := strings.Fields("@TOP^TOP @TOP^TOP^NP UH NP+NP^TOP @NP^TOP^JJ @NP^TOP^JJ DT JJ JJ NN ."); !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	for _, entry := range data.List() {
		if slices.Contains(entry.Tasks, corpus.Constituency) && (entry.Name == "toy" || os.Getenv("TRELLIS_MIRROR") != "") {
			c := must(data.Load(t.Context(), entry.Name, corpus.Constituency, nil))
			checkRoundTrips(t, slices.Concat(c.Train, c.Dev, c.Test), annotation{2, true})
		}
	}
}

package conparser

import (
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/trellis/trellis/data"
	"github.com/trellis/trellis/lib/corpus"
)

// trees reads a treebank.
func trees(t *testing.T, text string) []corpus.Sentence {
	t.Helper()
	path := t.TempDir() + "/trees.mrg"
	must(0, os.WriteFile(path, []byte(text), 0o600))
	return must(corpus.ReadFile(path, corpus.Options{Task: corpus.Constituency})).Sentences
}

const awkward = `(TOP (UH Oh))
(TOP (S (VP (VB Go))))
(TOP (NP (NP (NN owl))))
(TOP (UH Oh) (NP (NP (DT the) (JJ old) (JJ grey) (NN owl))) (. !))
(TOP (S (NP (PRP She)) (VP (VBZ sees) (NP (DT the) (NN owl))) (. .)))
(TOP (S (NP (DT the) (NN owl)) (VP (VBZ sees) (NP (PRP her))) (. .)))
`

func checkRoundTrips(t *testing.T, sentences []corpus.Sentence, annotations ...annotation) {
	t.Helper()
	for _, s := range must(treebank(sentences)) {
		phrases := phrasesOf(s.Tree)
		for _, a := range annotations {
			nodes := a.binarise(phrases, s.POS)
			if back := treeOf(unbinarise(nodes), &s); len(nodes) != 2*len(s.Words)-1 || back.String() != s.Tree.String() {
				t.Fatalf("with %+v, %v has %d nodes and comes back as %v", a, s.Tree, len(nodes), back)
			}
		}
	}
}

func TestBinarisingAndUndoingIsTheIdentity(t *testing.T) {
	sentences := trees(t, awkward)
	checkRoundTrips(t, sentences, annotation{}, annotation{1, false}, annotation{3, true})
	var got []string
	for _, node := range (annotation{1, true}).binarise(phrasesOf(sentences[3].Tree), leafTags(sentences[3].Tree)) {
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

func TestHeadRules(t *testing.T) {
	s := trees(t, "(TOP (S (`` ``) (NP (NP (NNP Mira) (POS 's)) (NN owl)) (VP (MD may) (VP (VB nap) (PP (IN on) (NP (PRP it))))) (. .)))")[0]
	if got, want := Heads(s.Tree), []int{5, 3, 4, 5, 0, 5, 6, 7, 5}; !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

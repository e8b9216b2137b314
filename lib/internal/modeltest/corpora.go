package modeltest

import (
	"strings"
	"testing"

	"github.com/trellis/trellis/lib/corpus"
)

// Names is one sentence, "Mira left New York", with its two entities.
func Names() *corpus.Corpus {
	return &corpus.Corpus{Task: corpus.NER, Train: []corpus.Sentence{{
		Words:    strings.Fields("Mira left New York"),
		Entities: []corpus.Span{{Start: 0, End: 1, Label: "PER"}, {Start: 2, End: 4, Label: "LOC"}},
	}}}
}

// Parsed is a sentence with those heads, whose relations are root and dep.
func Parsed(text string, heads ...int) corpus.Sentence {
	s := corpus.Sentence{Words: strings.Fields(text), Heads: heads}
	for _, head := range heads {
		s.Relations = append(s.Relations, []string{"root", "dep"}[min(max(head, -head), 1)])
	}
	return s
}

// Trees reads trees in brackets, as both the training set and the dev set.
func Trees(t *testing.T, text string) *corpus.Corpus {
	sentences := Must(corpus.ReadFile(File(t, "trees.mrg", text), corpus.Options{Task: corpus.Constituency})).Sentences
	return &corpus.Corpus{Task: corpus.Constituency, Train: sentences, Dev: sentences}
}

// AwkwardTrees have one word, unary chains, and several phrases under the root.
const AwkwardTrees = `(TOP (UH Oh))
(TOP (S (VP (VB Go))))
(TOP (NP (NP (NN owl))))
(TOP (UH Oh) (NP (NP (DT the) (JJ old) (JJ grey) (NN owl))) (. !))
(TOP (S (NP (PRP She)) (VP (VBZ sees) (NP (DT the) (NN owl))) (. .)))
(TOP (S (NP (DT the) (NN owl)) (VP (VBZ sees) (NP (PRP her))) (. .)))
`

package task

import (
	"slices"
	"strings"

	"github.com/trellis/trellis/lib/corpus"
)

// headRules say which child is the head of a phrase with Penn's labels, in the manner of Collins (1999). A rule is a list of
// searches. Each goes from the left (<) or from the right (>), for any of its labels; a search without labels takes any child
// that is not punctuation. Auxiliaries and prepositions are heads, as they are not in Universal Dependencies.
var headRules = map[string][]string{
	"S":      {"< VP", "< S SBAR SINV SQ SBARQ", "< ADJP UCP NP", "<"},
	"SQ":     {"< VBZ VBD VBP VB MD", "< VP SQ", "<"},
	"SINV":   {"< VBZ VBD VBP VB MD", "< VP", "< S SINV", "<"},
	"SBAR":   {"< WHNP WHPP WHADVP WHADJP IN DT", "< S SQ SINV SBAR FRAG", "<"},
	"SBARQ":  {"< SQ S SINV SBARQ FRAG", "<"},
	"VP":     {"< TO VBD VBN MD VBZ VB VBG VBP", "< VP", "<"},
	"NP":     nounRule,
	"NML":    nounRule,
	"NX":     nounRule,
	"NAC":    nounRule,
	"WHNP":   {"< WDT WP WP$ WHADJP WHPP WHNP", ">"},
	"PP":     {"> IN TO VBG VBN RP", "< PP", "<"},
	"WHPP":   {"> IN TO", "<"},
	"ADJP":   {"< JJ JJR JJS VBN VBG ADJP", "< NN NNS QP $", ">"},
	"ADVP":   {"> RB RBR RBS ADVP", ">"},
	"WHADVP": {"> WRB", ">"},
	"QP":     {"< $", "> CD", ">"},
}

var nounRule = []string{"> NN NNS NNP NNPS NX NML POS JJR", "< NP", "> $ ADJP PRN", "> CD", "> JJ JJS RB QP", ">"}

func headChild(t *corpus.Tree) int {
	searches := headRules[t.Label]
	if searches == nil {
		searches = []string{"<"}
	}
	for _, search := range searches {
		labels := strings.Fields(search[1:])
		for i := range t.Children {
			if search[0] == '>' {
				i = len(t.Children) - 1 - i
			}
			label := t.Children[i].Label
			isPunctuation := strings.Trim(label, ",:.`'") == ""
			if slices.Contains(labels, label) || len(labels) == 0 && !isPunctuation {
				return i
			}
		}
	}
	return 0
}

// Heads turns a tree with Penn's labels into dependencies by head rules. As in corpus.Sentence, words count from 1,
// and 0 is the root. A phrase with any other label is headed by its first child.
func Heads(tree *corpus.Tree) (heads []int) {
	var walk func(t *corpus.Tree) int
	walk = func(t *corpus.Tree) int {
		if len(t.Children) == 0 {
			heads = append(heads, 0)
			return len(heads)
		}
		var words []int
		for _, child := range t.Children {
			words = append(words, walk(child))
		}
		head := words[headChild(t)]
		for _, word := range words {
			if word != head {
				heads[word-1] = head
			}
		}
		return head
	}
	if tree != nil {
		walk(tree)
	}
	return heads
}

package metric

import (
	"slices"
	"strings"

	"github.com/trellis/trellis/lib/corpus"
)

// A treebank is a whole file laid along its characters, which do not include white space.
type treebank struct {
	words             []*word
	tokens, sentences []corpus.Span // of characters
}

// A word is a syntactic word. Each part of a multiword token has the characters of the whole token.
type word struct {
	start, end                                  int
	multiword                                   bool
	form, lemma, upos, xpos, features, relation string
	head                                        *word   // nil for the root
	functionWords                               []*word // its children by a function relation
}

// newTreebank takes markup for every sentence, or none.
func newTreebank(sentences []corpus.Sentence, markup []corpus.Markup) *treebank {
	t, offset := &treebank{}, 0
	for k, s := range sentences {
		var m corpus.Markup
		if markup != nil {
			m = markup[k]
		}
		first, sentence := len(t.words), corpus.Span{Start: offset}
		for i := 0; i < len(s.Words); {
			token, multiword := corpus.Span{Start: i, End: i + 1, Label: s.Words[i]}, len(m.Multiword) > 0 && m.Multiword[0].Start == i
			if multiword {
				token, m.Multiword = m.Multiword[0], m.Multiword[1:]
			}
			end := offset + len(corpus.Characters(token.Label))
			for ; i < token.End; i++ {
				t.words = append(t.words, &word{
					start: offset, end: end, multiword: multiword, form: strings.ToLower(strings.Join(strings.Fields(s.Words[i]), "")),
					lemma: field(m.Lemmas, i), upos: field(s.POS, i), xpos: field(s.XPOS, i), features: universalOnly(field(m.Features, i)), relation: relation(s, i),
				})
			}
			t.tokens, offset = append(t.tokens, corpus.Span{Start: offset, End: end}), end
		}
		for i, head := range s.Heads {
			if w := t.words[first+i]; head > 0 {
				if w.head = t.words[first+head-1]; slices.Contains(functionRelations, w.relation) {
					w.head.functionWords = append(w.head.functionWords, w)
				}
			}
		}
		sentence.End = offset
		t.sentences = append(t.sentences, sentence)
	}
	return t
}

// field is "_" in a layer that is missing.
func field(layer []string, i int) string {
	if i >= len(layer) {
		return "_"
	}
	return layer[i]
}

// relation is that of word i, without its subtype.
func relation(s corpus.Sentence, i int) string {
	name, _, _ := strings.Cut(field(s.Relations, i), ":")
	return name
}

func universalOnly(features string) string {
	kept := slices.DeleteFunc(strings.Split(features, "|"), func(feature string) bool {
		name, _, _ := strings.Cut(feature, "=")
		return !slices.Contains(universalFeatures, name)
	})
	slices.Sort(kept)
	return strings.Join(kept, "|")
}

// align maps predicted words to gold words, as the CoNLL 2018 shared task does. Two words pair up if they have the same
// characters. Where either side has a multiword token, the words of that stretch pair up by their forms.
func align(gold, predicted []*word) map[*word]*word {
	partner := map[*word]*word{}
	for len(gold) > 0 && len(predicted) > 0 {
		switch g, p := gold[0], predicted[0]; {
		case g.multiword || p.multiword:
			end := p.end
			if g.multiword {
				end = g.end
			}
			if !p.multiword && p.start < g.start {
				predicted = predicted[1:]
			} else if !g.multiword && g.start < p.start {
				gold = gold[1:]
			}
			m, n := stretch(gold, predicted, end)
			alignForms(partner, gold[:m], predicted[:n])
			gold, predicted = gold[m:], predicted[n:]
		case g.start == p.start && g.end == p.end:
			partner[p], gold, predicted = g, gold[1:], predicted[1:]
		case g.start <= p.start:
			gold = gold[1:]
		default:
			predicted = predicted[1:]
		}
	}
	return partner
}

// stretch counts the words of each side up to the character end, which moves on past any multiword token that it cuts.
func stretch(gold, predicted []*word, end int) (m, n int) {
	inside := func(words []*word, i int) bool {
		return i < len(words) && (words[i].end <= end || words[i].multiword && words[i].start < end)
	}
	for inside(gold, m) || inside(predicted, n) {
		var taken *word
		if m < len(gold) && (n == len(predicted) || gold[m].start <= predicted[n].start) {
			taken, m = gold[m], m+1
		} else {
			taken, n = predicted[n], n+1
		}
		if taken.multiword {
			end = max(end, taken.end)
		}
	}
	return m, n
}

// alignForms pairs up a longest common subsequence of the forms.
func alignForms(partner map[*word]*word, gold, predicted []*word) {
	common := make([][]int32, len(gold)+1) // common[i][j] is the length of one for gold[i:] and predicted[j:]
	for i := len(gold); i >= 0; i-- {
		common[i] = make([]int32, len(predicted)+1)
		for j := len(predicted) - 1; j >= 0 && i < len(gold); j-- {
			if common[i][j] = max(common[i+1][j], common[i][j+1]); gold[i].form == predicted[j].form {
				common[i][j] = common[i+1][j+1] + 1
			}
		}
	}
	for i, j := 0, 0; i < len(gold) && j < len(predicted); {
		switch {
		case gold[i].form == predicted[j].form:
			partner[predicted[j]], i, j = gold[i], i+1, j+1
		case common[i][j] == common[i+1][j]:
			i++
		default:
			j++
		}
	}
}

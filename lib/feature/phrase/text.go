package phrase

import (
	"cmp"
	"maps"
	"slices"
	"unicode"
	"unicode/utf8"

	"github.com/trellis/trellis/lib/feature"
)

const (
	fewestWords   = 2    // occurrences that a word needs to be a phrase
	fewestPairs   = 3    // and that several words need
	cohesion      = 100  // how many times commoner than by chance they must be together
	namedContexts = 5000 // the commonest words are contexts of their own; the others are known by their capitals
)

var capitals = []string{"none", "all", "initial", "some"}

// Contexts are numbered: the commonest words, then the kinds of capitals, then the edge of a sentence.
const (
	edge     = namedContexts + 4
	contexts = edge + 1
)

// A Text is unlabelled sentences, and where their phrases occur.
type Text struct {
	Phrases []string // the words, commonest first, and then the longer phrases

	counts      []int   // of each phrase
	contexts    []int32 // of each word of the text, with an edge before and after each sentence
	occurrences []occurrence
}

// An occurrence is a phrase at the positions start to end-1 of a Text's contexts.
type occurrence struct{ phrase, start, end int32 }

// Read finds the phrases of tokenised sentences. In two passes, it joins neighbours a and b that begin with a letter
// and have a high pointwise mutual information (Mikolov et al. 2013):
//
//	(count(a b) - 2) · tokens / (count(a) · count(b)) > 100.
//
// A word inside a phrase also counts as an occurrence of itself.
func Read(sentences [][]string) *Text {
	counts := map[string]int{}
	for _, words := range sentences {
		for _, word := range words {
			counts[form(word)]++
		}
	}
	maps.DeleteFunc(counts, func(_ string, count int) bool { return count < fewestWords })
	t := &Text{contexts: []int32{edge}}
	t.Phrases = slices.SortedFunc(maps.Keys(counts), func(a, b string) int { return cmp.Or(counts[b]-counts[a], cmp.Compare(a, b)) })
	numbers := make(map[string]int32, len(counts))
	for number, word := range t.Phrases {
		numbers[word], t.counts = int32(number), append(t.counts, counts[word])
	}
	for _, words := range sentences {
		for _, word := range words {
			context, known := numbers[form(word)]
			if at := int32(len(t.contexts)); known {
				t.occurrences = append(t.occurrences, occurrence{context, at, at + 1})
			}
			if !known || context >= namedContexts {
				context = int32(namedContexts + slices.Index(capitals, feature.Caps(word)))
			}
			t.contexts = append(t.contexts, context)
		}
		t.contexts = append(t.contexts, edge)
	}
	t.join(t.join(t.occurrences, numbers), numbers)
	slices.SortStableFunc(t.occurrences, func(a, b occurrence) int { return int(a.start - b.start) })
	return t
}

// join records the pairs of neighbouring units that are phrases, and gives the units with those pairs as one.
func (t *Text) join(units []occurrence, numbers map[string]int32) (joined []occurrence) {
	lettered := make([]bool, len(t.Phrases))
	for i, phrase := range t.Phrases {
		first, _ := utf8.DecodeRuneInString(phrase)
		lettered[i] = unicode.IsLetter(first)
	}
	pairAt := func(i int) (pair [2]int32, ok bool) {
		if i+1 == len(units) || units[i].end != units[i+1].start {
			return pair, false
		}
		return [2]int32{units[i].phrase, units[i+1].phrase}, lettered[units[i].phrase] && lettered[units[i+1].phrase]
	}
	together, alone := map[[2]int32]int{}, make([]int, len(t.Phrases))
	for i, unit := range units {
		alone[unit.phrase]++
		if pair, ok := pairAt(i); ok {
			together[pair]++
		}
	}
	for i := 0; i < len(units); i++ {
		unit := units[i]
		if pair, ok := pairAt(i); ok && (together[pair]-fewestPairs+1)*len(units) > cohesion*alone[pair[0]]*alone[pair[1]] {
			phrase := t.Phrases[pair[0]] + " " + t.Phrases[pair[1]]
			if _, known := numbers[phrase]; !known {
				numbers[phrase], t.Phrases, t.counts = int32(len(t.Phrases)), append(t.Phrases, phrase), append(t.counts, 0)
			}
			i++
			unit.phrase, unit.end = numbers[phrase], units[i].end
			t.counts[unit.phrase]++
			t.occurrences = append(t.occurrences, unit)
		}
		joined = append(joined, unit)
	}
	return joined
}

// around visits the contexts within radius of an occurrence, as far as its sentence's edges. side is 0 before it and 1 after.
func (t *Text) around(o occurrence, radius int, visit func(context int32, side int)) {
	for side, from := range [2]int{int(o.start) - 1, int(o.end)} {
		for distance := range radius {
			context := t.contexts[from+(2*side-1)*distance]
			if visit(context, side); context == edge {
				break
			}
		}
	}
}

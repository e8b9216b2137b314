// Package phrase learns about words and phrases from unlabelled text: which runs of words belong together,
// k-means clusters of them (Lin and Wu 2009), and skip-gram vectors that lexicons may inform (Passos et al. 2014).
//
// A phrase is one to four words, with spaces between them. Letter case is kept, since it is much of what marks a name.
// [Read] numbers the phrases of a text; [Text.Cluster] and [Text.Embed] give a value for each number; and an [Index]
// finds those numbers in new sentences. All of it is plain Go on one core, and repeats from its random source.
package phrase

import (
	"strings"
	"unicode"

	"github.com/trellis/trellis/lib/feature"
)

// None is the number of a word that is in no phrase.
const None = -1

// form is a word as a phrase holds it.
func form(word string) string {
	if strings.ContainsFunc(word, unicode.IsDigit) {
		return feature.Normal(word)
	}
	return word
}

// An Index finds phrases in sentences.
type Index struct {
	numbers map[string]int // None for words that only begin a phrase
}

// NewIndex numbers the phrases from 0.
func NewIndex(phrases []string) Index {
	x := Index{make(map[string]int, len(phrases))}
	for _, phrase := range phrases {
		for end, r := range phrase {
			if r == ' ' {
				x.numbers[phrase[:end]] = None
			}
		}
	}
	for number, phrase := range phrases {
		x.numbers[phrase] = number
	}
	return x
}

// Word is the number of a word. One that the index lacks stands for itself with a capital first letter, or else with none.
func (x Index) Word(word string) int {
	if number, found := x.numbers[form(word)]; found && number != None {
		return number
	}
	lower := feature.Normal(word)
	first := feature.Prefix(lower, 1)
	for _, spelling := range []string{strings.ToUpper(first) + strings.TrimPrefix(lower, first), lower} {
		if number, found := x.numbers[spelling]; found && number != None {
			return number
		}
	}
	return None
}

// A Match is a phrase over the words Start to End-1.
type Match struct{ Start, End, Phrase int }

// Matches finds the phrases of several words in a sentence. From left to right, the longest wins.
func (x Index) Matches(words []string) (matches []Match) {
	for start := 0; start < len(words); start++ {
		best, key := Match{Phrase: None}, form(words[start])
		for end := start + 1; ; end++ {
			number, begun := x.numbers[key]
			if begun && number != None && end > start+1 {
				best = Match{start, end, number}
			}
			if !begun || end == len(words) {
				break
			}
			key += " " + form(words[end])
		}
		if best.Phrase != None {
			matches, start = append(matches, best), best.End-1
		}
	}
	return matches
}

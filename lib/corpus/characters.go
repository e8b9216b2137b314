package corpus

import (
	"unicode"
	"unicode/utf8"
)

// Characters splits words into the units that a segmenter tags: one code point each, without white space.
func Characters(words ...string) []string {
	var characters []string
	for _, word := range words {
		for word != "" {
			r, size := utf8.DecodeRuneInString(word)
			if !unicode.IsSpace(r) {
				characters = append(characters, word[:size])
			}
			word = word[size:]
		}
	}
	return characters
}

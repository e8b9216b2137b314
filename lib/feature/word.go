package feature

import (
	"strings"
	"unicode"
)

// treebankSpellings are how the Penn Treebank writes what other text, and so pretrained vectors, write plainly.
var treebankSpellings = map[string]string{"-LRB-": "(", "-RRB-": ")", "-LCB-": "{", "-RCB-": "}", "-LSB-": "[", "-RSB-": "]"}

// Normal is the form of a word that has an embedding: lower case, with 0 for each run of digits.
func Normal(word string) string {
	if plain, found := treebankSpellings[word]; found {
		return plain
	}
	if !strings.ContainsFunc(word, unicode.IsDigit) {
		return strings.ToLower(word)
	}
	inNumber := false
	return strings.Map(func(r rune) rune {
		was := inNumber
		switch inNumber = unicode.IsDigit(r); {
		case !inNumber:
			return unicode.ToLower(r)
		case was:
			return -1
		default:
			return '0'
		}
	}, word)
}

// Caps says which letters of a word are capitals: "none", "all", "initial" or "some".
func Caps(word string) string {
	switch first := strings.IndexFunc(word, unicode.IsUpper); {
	case first < 0:
		return "none"
	case !strings.ContainsFunc(word, unicode.IsLower):
		return "all"
	case first == 0:
		return "initial"
	default:
		return "some"
	}
}

// Shape writes a run of capitals as X, of small letters as x, of other letters as o and of digits as 0:
// "McDonald's" is "XxXx'x".
func Shape(word string) string {
	last := rune(-1)
	return strings.Map(func(r rune) rune {
		switch {
		case unicode.IsUpper(r):
			r = 'X'
		case unicode.IsLower(r):
			r = 'x'
		case unicode.IsLetter(r):
			r = 'o'
		case unicode.IsDigit(r):
			r = '0'
		}
		if r == last {
			return -1
		}
		last = r
		return r
	}, word)
}

// Prefix is the first n characters of a word, in lower case.
func Prefix(word string, n int) string {
	letters := []rune(strings.ToLower(word))
	return string(letters[:min(n, len(letters))])
}

// Suffix is the last n characters of a word, in lower case.
func Suffix(word string, n int) string {
	letters := []rune(strings.ToLower(word))
	return string(letters[max(len(letters)-n, 0):])
}

// Each applies a function of a word to every word.
func Each(words []string, f func(word string) string) []string {
	symbols := make([]string, len(words))
	for i, word := range words {
		symbols[i] = f(word)
	}
	return symbols
}

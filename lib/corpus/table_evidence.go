package corpus

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Evidence comes in two strengths, most and nearlyAll. Both leave room for a title or a damaged row, which the parser will name.

func most[T any](items []T, is func(T) bool) bool {
	return 2*count(items, is) > len(items)
}

func nearlyAll[T any](items []T, is func(T) bool) bool {
	spare := len(items) / 10
	for _, item := range items {
		if is(item) {
			continue
		}
		if spare--; spare < 0 {
			return false
		}
	}
	return len(items) > 0
}

func distinct(values []string) []string {
	return slices.Compact(slices.Sorted(slices.Values(values)))
}

// commonest returns the value that occurs most often, the first in a tie, and how often.
func commonest(values []string) (value string, times int) {
	counts := map[string]int{}
	for _, v := range values {
		counts[v]++
		if counts[v] > times {
			value, times = v, counts[v]
		}
	}
	return value, times
}

// positionMark matches a tag that gives a word's place in a span in a spelling that is not read, such as PER-B or B:PER.
var positionMark = regexp.MustCompile(`^(?:[BI]|(?i:begin|inside|start))[^\pL\pN]+\pL|\pL(?:[^\pL\pN]+[BI]|[-_](?i:[bies]|begin|inside|start|end))$`)

// marksPosition reports whether a tag holds a B or an I in any spelling. BPER does if the other tags include IPER.
func marksPosition(tag string, others []string) bool {
	if len(tag) > 2 && (tag[0] == 'B' || tag[0] == 'I') && slices.Contains(others, "B"+tag[1:]) && slices.Contains(others, "I"+tag[1:]) {
		return true
	}
	return isLabelledTag(tag) && tag[0] < 'a' || positionMark.MatchString(tag)
}

// holdsSpans reports whether column i is meant as span tags, however they are spelt. The parser refuses a spelling that it
// does not know, which is better than to learn B-PER and 0 as parts of speech.
func (t *table) holdsSpans(i int) bool {
	cells := t.cells(i)
	tags := distinct(cells)
	outside := count(cells, isOutside)
	_, times := commonest(cells)
	named := count(tags, func(tag string) bool {
		return marksPosition(tag, tags) || entityLabels[tag] || outside > 0 && chunkLabels[tag]
	})
	switch {
	case t.holdsKnownPOS(i):
		return false
	case named > 0 && 2*named >= len(tags):
		return true
	case most(cells, isSpanTag):
		return outside > 0 || slices.ContainsFunc(cells, isLabelledTag) || len(tags) > 1 && slices.Contains(tags, "B")
	}
	return outside == times && (outside > 1 || outside == 1 && i == t.width-1) // bare labels
}

// holdsCharacterTags reports whether column i has the letters B, M, E and S beside words of one character.
func (t *table) holdsCharacterTags(i, word int) bool {
	return t.holdsCharacters(word) && nearlyAll(t.cells(i), isLetterTag)
}

func (t *table) holdsCharacters(i int) bool {
	return nearlyAll(t.column(i), func(word string) bool { return utf8.RuneCountInString(word) == 1 })
}

// holdsKnownPOS reports whether column i, less its punctuation, is mostly Penn or universal tags.
func (t *table) holdsKnownPOS(i int) bool {
	return most(slices.DeleteFunc(t.cells(i), hasNoLetter), isKnownPOS)
}

// holdsSmallPOS reports whether the tags of column i are Penn or universal ones in any letter case,
// and not of another set that shares a few names.
func (t *table) holdsSmallPOS(i int) bool {
	return t.holdsKnownPOS(i) && nearlyAll(t.cells(i), func(tag string) bool { return isPOSInAnyCase(tag) || tag == strings.ToUpper(tag) })
}

// holdsLemmas reports whether column i mostly repeats the words.
func (t *table) holdsLemmas(i, word int) bool {
	return most(t.rows, func(row []string) bool { return max(i, word) < len(row) && strings.EqualFold(row[i], row[word]) })
}

// sharesTags reports whether most of the tags in column i, other than O, also occur in another column.
func (t *table) sharesTags(i, other int) bool {
	known := distinct(t.cells(other))
	return most(slices.DeleteFunc(t.cells(i), isOutside), func(tag string) bool {
		_, found := slices.BinarySearch(known, tag)
		return found
	})
}

func hasSpace(s string) bool { return strings.Contains(s, " ") }

func hasNoLetter(s string) bool { return !strings.ContainsFunc(s, unicode.IsLetter) }

func isCapitals(s string) bool {
	return strings.ContainsFunc(s, unicode.IsUpper) && !strings.ContainsFunc(s, unicode.IsLower)
}

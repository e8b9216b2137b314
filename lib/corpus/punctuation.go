package corpus

import (
	"slices"
	"strings"
	"unicode"
)

var pennPunctuation = []string{",", ":", ".", "``", "''"}

// PunctuationTags finds the tags that mark punctuation in a treebank: those of its trees' leaves for the task
// Constituency, and else those of POS. For Penn's tags they are the five that EVALB deletes, which leave out brackets,
// and for the universal tags PUNCT. In any other set they are the tags that have a mark as four words in five.
func PunctuationTags(task Task, sentences []Sentence) []string {
	tags, _ := findPunctuation(task, sentences)
	return tags
}

// findPunctuation also reports whether the tag set is Penn's or the universal one.
func findPunctuation(task Task, sentences []Sentence) (tags []string, standard bool) {
	words, marks := map[string]int{}, map[string]int{}
	add := func(tag, word string) {
		if words[tag]++; isMarks(word) {
			marks[tag]++
		}
	}
	for _, s := range sentences {
		if task == Constituency && s.Tree != nil {
			for _, leaf := range s.Tree.Leaves() {
				add(leaf.Label, leaf.Word)
			}
			continue
		}
		for i, tag := range s.POS[:min(len(s.POS), len(s.Words))] {
			add(tag, s.Words[i])
		}
	}
	tags = []string{}
	var all, penn, universal, marked, pennMarked int
	for tag, n := range words {
		all, marked = all+n, marked+marks[tag]
		if pennTags[tag] || slices.Contains(pennPunctuation, tag) || tag == "$" || tag == "#" || tag == "SYM" {
			penn, pennMarked = penn+n, pennMarked+marks[tag]
		}
		if universalTags[tag] {
			universal += n
		}
		if 5*marks[tag] >= 4*n {
			tags = append(tags, tag)
		}
	}
	switch {
	case 2*penn > all && 2*pennMarked >= marked: // The Chinese Treebank has many of Penn's tags, but PU for marks.
		return slices.Clone(pennPunctuation), true
	case 2*universal > all && words["PUNCT"] > 0:
		return []string{"PUNCT"}, true
	}
	slices.Sort(tags)
	return tags, false
}

// isMarks reports whether a word is all punctuation marks.
func isMarks(word string) bool {
	return word != "" && !strings.ContainsFunc(word, func(r rune) bool { return !unicode.IsPunct(r) && r != '`' })
}

package conparser

import (
	"iter"
	"maps"
	"slices"

	"github.com/trellis/trellis/lib/nn"
)

// Classes stand for strings that may be too rare to learn from. A string's class is the longest of its affixes that is
// common in the training set, which for a common string is the whole of it.
type classes struct {
	*nn.Vocabulary // the first is the empty affix
	affixes        func(string) iter.Seq[string]
}

func newClasses(n *nn.Network, name string, affixes func(string) iter.Seq[string], common int, training []string) classes {
	return classes{n.Vocabulary(name, func() []string {
		counts, used := map[string]int{}, map[string]bool{"": true}
		for _, s := range training {
			for affix := range affixes(s) {
				counts[affix]++
			}
		}
		for _, s := range training {
			for affix := range affixes(s) {
				if counts[affix] >= common {
					used[affix] = true
					break
				}
			}
		}
		return slices.Sorted(maps.Keys(used))
	}), affixes}
}

// of is the number of a string's class.
func (c classes) of(s string) int {
	for affix := range c.affixes(s) {
		if number := c.Number(affix); number >= 0 {
			return int(number)
		}
	}
	return 0
}

// suffixes yields a word after a space, which marks it as whole, and then its ever shorter suffixes.
func suffixes(word string) iter.Seq[string] {
	word = " " + word
	return func(yield func(string) bool) {
		for i := range word {
			if !yield(word[i:]) {
				return
			}
		}
	}
}

// prefixes yields a tag and its ever shorter prefixes. Large tag sets put the broadest distinctions first.
func prefixes(tag string) iter.Seq[string] {
	return func(yield func(string) bool) {
		letters := []rune(tag)
		for end := len(letters); end > 0; end-- {
			if !yield(string(letters[:end])) {
				return
			}
		}
	}
}

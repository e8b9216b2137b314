package grammar

import (
	"iter"
	"maps"
	"slices"

	"github.com/trellis/trellis/lib/nn"
)

// Classes stand for strings that may be too rare to learn from. A string's class is the longest of its affixes that is
// common in the training set, which for a common string is the whole of it.
type Classes struct {
	*nn.Vocabulary // the first is the empty affix
	affixes        func(string) iter.Seq[string]
}

// WordClasses declares the classes of words, by their suffixes.
func WordClasses(n *nn.Network, common int, words []string) Classes {
	return newClasses(n, "suffixes", suffixes, common, words)
}

// rarestTag says that a tag is a terminal if it occurs once in so many words.
const rarestTag = 2000

// Terminals declares the classes of tags, by their prefixes.
func Terminals(n *nn.Network, training []nn.Example) Classes {
	var tags []string
	for _, e := range training {
		tags = append(tags, e.POS...)
	}
	return newClasses(n, "terminals", prefixes, len(tags)/rarestTag, tags)
}

func newClasses(n *nn.Network, name string, affixes func(string) iter.Seq[string], common int, training []string) Classes {
	vocabulary := n.Vocabulary(name, func() []string {
		counts := map[string]int{}
		used := map[string]bool{"": true}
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
	})
	return Classes{vocabulary, affixes}
}

// Of is the number of a string's class.
func (c Classes) Of(s string) int {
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

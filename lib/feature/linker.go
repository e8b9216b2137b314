package feature

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// MostCandidates is the most entries that a Linker offers for one mention.
const MostCandidates = 4

// A Linker finds the entries of a table of names that a mention may refer to.
type Linker struct {
	candidates map[string][]Candidate // by the mention, in lower case
}

// A Candidate is an entry that a mention may refer to.
type Candidate struct {
	Class, Name string
	Alias       string // what the mention is of the name: whole, initials, head (all but its last word), first or last (word)
	Rivals      int    // the entries of this class that the mention may refer to, this one included
}

var aliases = []string{"whole", "initials", "head", "first", "last"}

// NewLinker takes entries as NewGazetteer does. A mention keeps the closest candidate of each class first,
// and of equally close ones the earliest.
func NewLinker(entries []string) Linker {
	l := Linker{make(map[string][]Candidate, len(entries))}
	for _, entry := range entries {
		class, name, _ := strings.Cut(entry, "\t")
		for i, mention := range mentions(name) {
			if key := strings.ToLower(mention); key != "" {
				l.candidates[key] = append(l.candidates[key], Candidate{class, name, aliases[i], 1})
			}
		}
	}
	for key, all := range l.candidates {
		if len(all) > 1 {
			l.candidates[key] = shortlist(all)
		}
	}
	return l
}

// mentions gives each of the aliases of a name, or "" where it has none. Only words with capitals stand for a longer name.
func mentions(name string) []string {
	words := strings.Fields(name)
	if len(words) < 2 {
		return []string{name}
	}
	var initials []rune
	named := func(word string) string {
		if Caps(word) == "none" {
			return ""
		}
		return word
	}
	for _, word := range words {
		if first, _ := utf8.DecodeRuneInString(word); unicode.IsUpper(first) {
			initials = append(initials, first)
		}
	}
	all := []string{name, "", "", named(words[0]), named(words[len(words)-1])}
	if len(initials) > 1 {
		all[1] = string(initials)
	}
	if len(words) > 2 {
		all[2] = strings.Join(words[:len(words)-1], " ")
	}
	return all
}

func shortlist(all []Candidate) []Candidate {
	slices.SortStableFunc(all, func(a, b Candidate) int {
		return cmp.Compare(slices.Index(aliases, a.Alias), slices.Index(aliases, b.Alias))
	})
	var leaders, others []Candidate
	rivals, seen := map[string]int{}, map[[2]string]bool{}
	for _, c := range all {
		if seen[[2]string{c.Class, c.Name}] {
			continue
		}
		seen[[2]string{c.Class, c.Name}] = true
		if rivals[c.Class]++; rivals[c.Class] == 1 {
			leaders = append(leaders, c)
		} else {
			others = append(others, c)
		}
	}
	kept := slices.Clone(append(leaders, others...)[:min(len(seen), MostCandidates)])
	for i := range kept {
		kept[i].Rivals = rivals[kept[i].Class]
	}
	return kept
}

// Candidates lists the entries for a mention, whose words have spaces between them. Letter case does not count.
// Do not change the result.
func (l Linker) Candidates(mention string) []Candidate { return l.candidates[strings.ToLower(mention)] }

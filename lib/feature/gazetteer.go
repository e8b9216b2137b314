package feature

import (
	"slices"
	"strings"
)

// A Gazetteer is lists of names, one for each class.
type Gazetteer struct {
	classes []string
	// known maps a class, a tab and the first words of a name to whether they are a whole name.
	known map[string]bool
}

// NewGazetteer takes entries that are each a class, a tab, and a name's words with spaces between them.
func NewGazetteer(entries []string) *Gazetteer {
	g := &Gazetteer{known: make(map[string]bool, len(entries))}
	for _, entry := range entries {
		if class, _, _ := strings.Cut(entry, "\t"); !slices.Contains(g.classes, class) {
			g.classes = append(g.classes, class)
		}
		g.known[entry] = true
		for end, r := range entry {
			if r == ' ' && !g.known[entry[:end]] {
				g.known[entry[:end]] = false
			}
		}
	}
	return g
}

// Classes lists the classes in the order of their first entries.
func (g *Gazetteer) Classes() []string { return g.classes }

// Match marks the names of a class in a sentence, with B, I and E, or S for a name of one word. Other words get O.
// From left to right, the longest name wins. Letter case counts, as many surnames are also common words.
func (g *Gazetteer) Match(class string, words []string) []string {
	marks := slices.Repeat([]string{"O"}, len(words))
	for start := 0; start < len(words); start++ {
		end := -1
		for last, key := start, class+"\t"; last < len(words); last, key = last+1, key+words[last]+" " {
			whole, begun := g.known[key+words[last]]
			if !begun {
				break
			}
			if whole {
				end = last
			}
		}
		if end == start {
			marks[start] = "S"
		} else if end > start {
			copy(marks[start:], slices.Repeat([]string{"I"}, end-start))
			marks[start], marks[end], start = "B", "E", end
		}
	}
	return marks
}

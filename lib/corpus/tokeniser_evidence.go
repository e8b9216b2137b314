package corpus

import "strings"

// The habits that choose among Penn, Web and Spaces.
const (
	attachedMarks = "marks"
	wholeHyphens  = "hyphens"
)

// TokeniserOf finds from their words how sentences were split, or returns "" if no word shows it.
// Each habit is settled by a vote of the words that bear on it.
func TokeniserOf(sentences []Sentence) Tokeniser {
	yes := map[string]int{}
	no := map[string]int{}
	for _, s := range sentences {
		for i := range s.Words {
			switch habit, has := evidence(s.Words, i); {
			case has:
				yes[habit]++
			case habit != "":
				no[habit]++
			}
		}
	}
	var extras Tokeniser
	for _, habit := range habits {
		if yes[habit] > no[habit] {
			extras += Tokeniser("+" + habit)
		}
	}
	switch {
	case yes[attachedMarks] > no[attachedMarks]:
		return Spaces
	case no[wholeHyphens] > 4*yes[wholeHyphens]: // A hyphen between two words may also be a dash, so it counts for less.
		return Web + extras
	case yes[wholeHyphens] > 0 || extras != "":
		return Penn + extras
	}
	return ""
}

// evidence names the habit that word i bears on, if any, and says whether the word shows the corpus to have it.
func evidence(words []string, i int) (habit string, has bool) {
	word := words[i]
	last := i == len(words)-1
	switch {
	case word == "-LRB-" || word == "-RRB-":
		return pennBrackets, true
	case word == "(" || word == ")":
		return pennBrackets, false
	case word == "``" || word == "''":
		return pennQuotes, true
	case word == `"` || word == "“" || word == "”":
		return pennQuotes, false
	case word == "," || word == ".":
		return attachedMarks, false
	case word == "-" && i > 0 && !last && startsWithLetter(words[i-1]) && startsWithLetter(words[i+1]):
		return wholeHyphens, false
	case isClitic(word):
		return cliticKind(word), false
	case !startsWithLetter(word):
	case strings.HasSuffix(word, ",") || last && strings.HasSuffix(word, ".") && len(TokenisePenn(word)) > 1:
		return attachedMarks, true
	case strings.Contains(word, "-") && len(Tokenise(word)) > len(TokenisePenn(word)):
		return wholeHyphens, true
	case strings.ContainsAny(word, "'’"):
		if parts := TokenisePenn(word); len(parts) == 2 && isClitic(parts[1]) {
			return cliticKind(parts[1]), true
		}
	}
	return "", false
}

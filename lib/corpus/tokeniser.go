package corpus

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A Tokeniser names a way to split plain text into words, so that a model meets text split as its corpus was.
// It is Penn, Web or Spaces, and then any of these, as in "penn+brackets+quotes":
//
//	+contractions  don't and we're stay whole
//	+possessives   Mira's stays whole, and so does it's
//	+brackets      ( and ) are spelt -LRB- and -RRB-, and likewise the curly and square brackets
//	+quotes        double quotation marks are spelt `` and ''
type Tokeniser string

// The ways to cut text.
const (
	Penn   Tokeniser = "penn"   // as [TokenisePenn] does: well-known stays whole
	Web    Tokeniser = "web"    // as [Tokenise] does: well - known
	Spaces Tokeniser = "spaces" // at white space alone, so punctuation stays on its word
)

const (
	wholeContractions = "contractions"
	wholePossessives  = "possessives"
	pennBrackets      = "brackets"
	pennQuotes        = "quotes"
)

// habits are what may follow the way to cut in a tokeniser's name.
var habits = []string{wholeContractions, wholePossessives, pennBrackets, pennQuotes}

var bracketNames = map[string]string{"(": "-LRB-", ")": "-RRB-", "{": "-LCB-", "}": "-RCB-", "[": "-LSB-", "]": "-RSB-"}

// Or is t or, if that is "", the usual tokeniser of the task's English corpora.
func (t Tokeniser) Or(task Task) Tokeniser {
	switch {
	case t != "":
		return t
	case task == Chunk || task == NER:
		return Penn
	}
	return Web
}

// Split returns the words of text. The tokeniser "" splits as Web does.
func (t Tokeniser) Split(text string) []string {
	return t.respell(t.cut(text), text)
}

func (t Tokeniser) has(part string) bool {
	return slices.Contains(strings.Split(string(t), "+"), part)
}

func (t Tokeniser) check() error {
	parts := strings.Split(string(t), "+")
	known := slices.Contains([]Tokeniser{"", Penn, Web, Spaces}, Tokeniser(parts[0]))
	for _, part := range parts[1:] {
		known = known && slices.Contains(habits, part)
	}
	if !known {
		return fmt.Errorf("unknown tokeniser %q: choose penn, web or spaces, and then any of +%s", t, strings.Join(habits, ", +"))
	}
	return nil
}

// cut splits text without changing a character.
func (t Tokeniser) cut(text string) []string {
	var words []string
	switch {
	case t.has(string(Spaces)):
		return strings.Fields(text)
	case t.has(string(Penn)):
		words = TokenisePenn(text)
	default:
		words = Tokenise(text)
	}
	joined := joinedToNext(words, strings.TrimSpace(text))
	whole := []string{}
	for i, word := range words {
		if i > 0 && joined[i-1] && isClitic(word) && t.has(cliticKind(word)) {
			whole[len(whole)-1] += word
		} else {
			whole = append(whole, word)
		}
	}
	return whole
}

// respell returns the words of text with its brackets and quotation marks as the corpus spells them.
func (t Tokeniser) respell(words []string, text string) []string {
	brackets := t.has(pennBrackets)
	quotes := t.has(pennQuotes)
	if !brackets && !quotes {
		return words
	}
	joined := joinedToNext(words, strings.TrimSpace(text))
	spelt := slices.Clone(words)
	open := false
	for i, word := range words {
		if name, ok := bracketNames[word]; ok && brackets {
			spelt[i] = name
		}
		if !quotes || word != `"` && word != "“" && word != "”" {
			continue
		}
		// A straight mark opens if it leans on the next word and closes if on the last. Otherwise the marks take turns.
		switch onLast := i > 0 && joined[i-1]; {
		case word != `"`:
			open = word == "“"
		case onLast != joined[i]:
			open = joined[i]
		default:
			open = !open
		}
		spelt[i] = "''"
		if open {
			spelt[i] = "``"
		}
	}
	return spelt
}

var clitics = setOf("n't 's 're 've 'll 'd 'm")

func plainClitic(word string) string { return strings.ToLower(strings.ReplaceAll(word, "’", "'")) }

func isClitic(word string) bool { return len(word) <= len("n’t") && clitics[plainClitic(word)] }

// cliticKind is the habit that would keep a clitic on its host.
func cliticKind(clitic string) string {
	if plainClitic(clitic) == "'s" {
		return wholePossessives
	}
	return wholeContractions
}

func startsWithLetter(word string) bool {
	first, _ := utf8.DecodeRuneInString(word)
	return unicode.IsLetter(first)
}

package corpus

import (
	"regexp"
	"strings"
	"unicode"
)

// longestWord bounds the search for clitics, whose cost is the square of the length.
const longestWord = 100

var (
	// token matches, in order of preference: a web or mail address, a bracket in Penn's spelling, an emoticon,
	// initials, a clitic on its own, a word or number with its inner punctuation, a run of marks, any one character.
	token = regexp.MustCompile(`^(?:` + strings.Join([]string{
		`(?:https?://|www\.)[^<>"]*[^<>".,;:!?)\]'’”]`,
		`[\w.+-]{1,64}@[\w-]+(?:\.[\w-]+)+`,
		`-[LR][RCS]B-`,
		`[:;]-?[()DP]$`,
		`(?:\pL\.){2,}|Ph\.D\.`,
		`(?i:['’](?:s|re|ve|ll|d|m|em|\d0s))\b`,
		`[#@]\pL[\pL\pM\pN_]*`,
		`[\pL\pM\pN_]+(?:(?:[-'’&/.]|\\/)[\pL\pM\pN_]+|[,:]\d{2,3}\b)*`,
		"\\.{2,}|-{2,}|[!?]+|``|''",
		`(?s:.)[\pM\x{1F3FB}-\x{1F3FF}]*(?:\x{200D}.\pM*)*`,
	}, "|") + `)`)
	clitic        = regexp.MustCompile(`(?i)^(.+?)(n['’]t|['’](?:s|re|ve|ll|d|m))$`)
	abbreviations = setOf(`Mr Mrs Ms Dr Prof Sr Jr St Mt Gen Gov Sen Rep Rev Lt Col Capt Sgt Inc Corp Co Ltd Bros Ave Blvd
		Jan Feb Aug Sep Sept Oct Nov Dec Calif Fla Conn vs etc approx`)
)

func setOf(words string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		set[word] = true
	}
	return set
}

// TokenisePenn splits English text much as the Penn Treebank and the CoNLL corpora of chunks and entities do: punctuation
// and clitics (do n't, Mira 's) stand alone, while abbreviations, numbers, hyphenated words and addresses stay whole.
// It changes no character, so brackets and quotation marks stay as typed. Text that is already tokenised comes back as it is.
func TokenisePenn(text string) []string {
	return tokenise(text, token, abbreviations, appendWithClitics)
}

// tokenise cuts each run of characters into matches of pattern, and has add append each match as one word or more.
func tokenise(text string, pattern *regexp.Regexp, abbreviations map[string]bool, add func(words []string, word string) []string) []string {
	words := []string{}
	runs := strings.Fields(text)
	for i, run := range runs {
		for run != "" {
			word := run
			if strings.ContainsFunc(run, func(r rune) bool { return !unicode.IsLetter(r) }) {
				word = pattern.FindString(run)
			}
			rest := run[len(word):]
			initial := len(word) == 1 && word != "I" && unicode.IsUpper(rune(word[0])) && i < len(runs)-1
			if strings.HasPrefix(rest, ".") && !strings.HasPrefix(rest, "..") && (abbreviations[word] || initial) {
				word, rest = run[:len(word)+1], rest[1:]
			}
			words, run = add(words, word), rest
		}
	}
	return words
}

func appendWithClitics(words []string, word string) []string {
	if strings.EqualFold(word, "cannot") {
		return append(words, word[:3], word[3:])
	}
	if len(word) <= longestWord && strings.ContainsAny(word, "'’") && !strings.EqualFold(word, "n't") && !strings.EqualFold(word, "n’t") {
		if parts := clitic.FindStringSubmatch(word); parts != nil {
			return append(appendWithClitics(words, parts[1]), parts[2])
		}
	}
	return append(words, word)
}

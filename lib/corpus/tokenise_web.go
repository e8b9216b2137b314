package corpus

import (
	"maps"
	"regexp"
	"strings"
	"unicode"
)

var (
	// webToken is token with more emoticons, runs of one symbol, and mail addresses without a dot.
	webToken = regexp.MustCompile(`^(?:[:;=]-?[()]+$|\.?[!?]+\.?$|<{2,}|>{2,}|\*{2,}|={2,}|\+{2,}|\${2,}|#{2,}|~{2,}|[wb]/$|[\w.+-]{1,64}@\w+$)|` + token.String())
	// wholeToken matches what keeps its hyphens and slashes: an address, a file name, a telephone number, a date, a bracket.
	wholeToken = regexp.MustCompile(`(?i)@|://|^www\.|\.(?:com|org|net|edu|gov|html?|pdf|docx?|xlsx?|jpg|txt)\b|\\/|^-|^\w/\w$|^w/out$|` +
		`^\d+(?:/\d+)+$|^(?:\d+-)?\d{1,3}-\d{4,}$|^\d+-(?:\d+|[a-z]{3})-\d+$|^\d{5}-\d{4}$`)
	measure = regexp.MustCompile(`(?i)^(\d[\d.,:]*)([ap]m|[kmb]|mm|cm|km|kg|[kmg]b|ft|lbs?|oz|mph|mins?|hrs?|yrs?|bn|mg|ml)$`)

	prefixes = setOf("anti arch co counter cross de e ex inter intra mid mis multi neo non over post pre pro pseudo psycho re semi socio sub tri un")
	// fusions are typed as one word but are two. A bar marks the cut.
	fusions = func() map[string]int {
		cuts := map[string]int{}
		for word := range setOf(`gon|na wan|na got|ta out|ta do|nt does|nt did|nt is|nt are|nt was|nt were|nt have|nt has|nt ca|nt wo|nt ai|nt
			could|nt would|nt should|nt i|m i|ve you|re they|re that|s what|s there|s a|lot`) {
			cuts[strings.Replace(word, "|", "", 1)] = strings.IndexByte(word, '|')
		}
		return cuts
	}()
	webAbbreviations = func() map[string]bool {
		all := setOf("Ft Dept Attn Reps Mon Tue Tues Thur Thurs Fri Apr eg ext lb oz cf pp Fig Vol")
		maps.Copy(all, abbreviations)
		return all
	}()
)

// Tokenise splits English text as the English Web Treebank and GUM do. Beyond what [TokenisePenn] does, it splits
// at hyphens and slashes (well - known, but e-mail and 555-0199), between a number and its unit (5 pm), and inside fused
// words (gon na, do nt). It changes no character, and text that is already so tokenised comes back as it is.
func Tokenise(text string) []string {
	words := tokenise(text, webToken, webAbbreviations, appendWebWord)
	if last := len(words) - 1; last >= 0 && words[last] == "etc." {
		return append(words[:last], "etc", ".")
	}
	return words
}

func appendWebWord(words []string, word string) []string {
	if !strings.ContainsAny(word, "-/") || !strings.ContainsFunc(word, isAlphanumeric) || wholeToken.MatchString(word) {
		return appendPiece(words, word)
	}
	start := 0
	for i := range len(word) - 1 {
		if word[i] == '/' || word[i] == '-' && !prefixes[strings.ToLower(word[start:i])] {
			words, start = append(appendPiece(words, word[start:i]), word[i:i+1]), i+1
		}
	}
	return appendPiece(words, word[start:])
}

func appendPiece(words []string, piece string) []string {
	if cut, ok := fusions[strings.ToLower(piece)]; ok && piece != "IM" && !strings.ContainsFunc(piece, func(r rune) bool { return r > unicode.MaxASCII }) {
		return append(words, piece[:cut], piece[cut:])
	}
	if piece != "" && piece[0] <= '9' {
		if parts := measure.FindStringSubmatch(piece); parts != nil {
			return append(words, parts[1], parts[2])
		}
	}
	return appendWithClitics(words, piece)
}

func isAlphanumeric(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

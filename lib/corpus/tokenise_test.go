package corpus

import (
	"strings"
	"testing"
)

func TestTokenise(t *testing.T) {
	for text, want := range map[string]string{
		"The old man the boats.":                        "The old man the boats .",
		`"I can't," said Mr. O'Neil's son (aged 3.5).`:  `" I ca n't , " said Mr. O'Neil 's son ( aged 3.5 ) .`,
		"U.S. firms paid $1,200.50, or 5%, at 10:30...": "U.S. firms paid $ 1,200.50 , or 5 % , at 10:30 ...",
		"See https://example.org/a?b=1, or me@x.org!":   "See https://example.org/a?b=1 , or me@x.org !",
		"J. Smith’s well-known dogs' bowls--cannot :)":  "J. Smith ’s well-known dogs ' bowls -- can not :)",
		"`` @ada #picnic -LRB- 1\\/2 café ''":           "`` @ada #picnic -LRB- 1\\/2 café ''",
		" \t":                                           "",
	} {
		for _, input := range []string{text, want} {
			if got := strings.Join(Tokenise(input), " "); got != want {
				t.Errorf("%q: got %q", input, got)
			}
		}
	}
}

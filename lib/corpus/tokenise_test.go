package corpus

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestTokenisePenn(t *testing.T) {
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
			if got := strings.Join(TokenisePenn(input), " "); got != want {
				t.Errorf("%q: got %q", input, got)
			}
		}
	}
}

func TestTokenise(t *testing.T) {
	for text, want := range map[string]string{
		`"I won't," said Dr. O'Neil's well-known co-author.`:    `" I wo n't , " said Dr. O'Neil 's well - known co-author .`,
		"E-mail a-b@x.org and/or call 555-0199 by 5pm on 3/14!": "E-mail a-b@x.org and / or call 555-0199 by 5 pm on 3/14 !",
		"See https://example.org/a-b, pages 3-5, etc.":          "See https://example.org/a-b , pages 3 - 5 , etc .",
		"im gonna say *** it isnt “U.S.-made” =)":               "i m gon na say *** it is nt “ U.S. - made ” =)",
	} {
		for _, input := range []string{text, want} {
			if got := strings.Join(Tokenise(input), " "); got != want {
				t.Errorf("%q: got %q", input, got)
			}
		}
	}
}

func TestTokeniseAgreesWithTheWebTreebank(t *testing.T) {
	if os.Getenv("TRELLIS_MIRROR") == "" {
		t.Skip("TRELLIS_MIRROR is not set")
	}
	reader, err := Open(filepath.Join(os.Getenv("TRELLIS_MIRROR"), "ud-en-ewt/en_ewt-ud-dev.conllu.gz"), Options{})
	if err != nil {
		t.Fatal(err)
	}
	defer reader.Close()
	var right, all [2]int
	for {
		record, err := reader.Next()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			t.Fatal(err)
		}
		text := record.Lines[slices.IndexFunc(record.Lines, func(line string) bool { return strings.HasPrefix(line, "# text = ") })][len("# text = "):]
		gold := record.Sentence.Spans(Segment)
		for i, words := range [][]string{Tokenise(text), TokenisePenn(text)} {
			all[i] += len(gold) + len(words)
			right[i] += count(Sentence{Words: words}.Spans(Segment), func(word Span) bool { return slices.Contains(gold, word) })
		}
	}
	f1 := func(i int) float64 { return 200 * float64(right[i]) / float64(all[i]) }
	if t.Logf("word F1 %.2f, and %.2f with TokenisePenn", f1(0), f1(1)); f1(0) < 99 {
		t.Error("Tokenise is below 99")
	}
}

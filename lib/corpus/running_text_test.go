package corpus

import (
	"strings"
	"testing"
)

func TestADocumentIsSplitAndItsWordsPlaced(t *testing.T) {
	const document = " 😀 Dr. Zoë (a \"cook\") can't\r\n*go*.  She  sings.\r\n\r\nEnd"
	for _, c := range []struct {
		options Options
		want    string
	}{
		{Options{}, `😀 Dr. Zoë ( a " cook " ) ca n't|* go * .|She sings .|End`},
		{Options{Format: Text, Task: SRL}, `😀 Dr. Zoë ( a " cook " ) ca n't|go . She sings .|End`},
		{Options{Format: Prose, Tokeniser: "penn+brackets+quotes"}, "😀 Dr. Zoë -LRB- a `` cook '' -RRB- ca n't * go * .|She sings .|End"},
		{Options{Format: Segmented}, `😀 Dr. Zoë (a "cook") can't|*go*. She sings.|End`},
	} {
		sentences, err := SplitDocument(document, c.options)
		if err != nil {
			t.Fatal(err)
		}
		var got []string
		for _, s := range sentences {
			got = append(got, strings.Join(s.Sentence.Words, " "))
			if len(s.Places) != len(s.Sentence.Words) {
				t.Errorf("%v has %d places", s.Sentence.Words, len(s.Places))
			}
			for _, place := range s.Places {
				if there := string([]rune(document)[place.Start:place.End]); there != place.Text {
					t.Errorf("%+v holds %q", place, there)
				}
			}
		}
		if strings.Join(got, "|") != c.want {
			t.Errorf("%+v gives %q", c.options, got)
		}
	}
	if _, err := SplitDocument(strings.Repeat("a ", maxWords+1), Options{}); err == nil {
		t.Error("a sentence over the limit is taken")
	}
}

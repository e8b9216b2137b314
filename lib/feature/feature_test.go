package feature_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/trellis/trellis/internal/fuzz"
	"github.com/trellis/trellis/lib/corpus"
	"github.com/trellis/trellis/lib/feature"
)

func ExampleApply() {
	templates, _ := feature.Parse([]string{"lower[-1]|shape[0]", "distance[0]|suffix2[0]"})
	feature.Apply(templates, &corpus.Sentence{Words: []string{"To", "Hangzhou"}}, 0, func(word int, f []byte) {
		fmt.Printf("%d %q\n", word, f)
	})
	// Output:
	// 0 "0\t\tXx\t"
	// 1 "0\tto\tXx\t"
	// 0 "1\t0\tto\t"
	// 1 "1\t+1\tou\t"
}

func TestWordAttributes(t *testing.T) {
	for word, want := range map[string]string{
		"McDonald's": "mcdonald's initial XxXx'x mc 's",
		"1,250.75":   "0,0.0 none 0,0.0 1, 75",
		"-LRB-":      "( all -X- -l b-",
		"iPhone":     "iphone some xXx ip ne",
		"É":          "é all X é é",
		"中国2":        "中国0 none o0 中国 国2",
		"":           " none   ",
	} {
		got := strings.Join([]string{feature.Normal(word), feature.Caps(word), feature.Shape(word), feature.Prefix(word, 2), feature.Suffix(word, 2)}, " ")
		if got != want {
			t.Errorf("%q: got %q, want %q", word, got, want)
		}
	}
}

func TestParseExpandsGroupsAndNamesMistakes(t *testing.T) {
	templates, err := feature.Parse([]string{"shape", "shape[0]", "pos[+2]"})
	if err != nil || len(templates) != 6 || !templates[5].Uses("pos") || templates[0].Uses("pos") {
		t.Errorf("got %v, %v", templates, err)
	}
	for _, text := range []string{"wrod[0]", "word", "word[0]|", "suffix[0]"} {
		if _, err := feature.Parse([]string{text}); err == nil || !strings.Contains(err.Error(), text) {
			t.Errorf("%s: got %v", text, err)
		}
	}
}

func TestAGazetteerMarksTheLongestNames(t *testing.T) {
	g := feature.NewGazetteer([]string{"LOC\tNew York", "LOC\tNew York City Hall", "LOC\tYork", "PER\tYork", "LOC\tRio de Janeiro"})
	words := strings.Fields("New York City or york or York or Rio de Janeiro New")
	if got := strings.Join(g.Match("LOC", words), ""); got != "BEOOOOSOBIEO" || !slices.Equal(g.Classes(), []string{"LOC", "PER"}) {
		t.Errorf("got %s, with the classes %v", got, g.Classes())
	}
}

func TestBindMakesATemplateForEachColumn(t *testing.T) {
	if _, err := feature.Parse([]string{"gazetteer"}); err == nil {
		t.Error("an attribute that nobody will bind is accepted")
	}
	templates, _ := feature.Parse([]string{"own[0]|word[0]", "caps[0]"}, "own")
	constant := func(symbol string) feature.Column { return func([]string) []string { return []string{symbol} } }
	var got []string
	feature.Apply(feature.Bind(templates, "own", []feature.Column{constant("a"), constant("b")}), &corpus.Sentence{Words: []string{"x"}}, 0,
		func(_ int, f []byte) { got = append(got, string(f)) })
	if !slices.Equal(got, []string{"0\ta\tx\t", "1\tb\tx\t", "2\tnone\t"}) || len(feature.Bind(templates, "own", nil)) != 1 {
		t.Errorf("got %q", got)
	}
}

func TestALinkerOffersEachClassItsClosestEntry(t *testing.T) {
	l := feature.NewLinker([]string{
		"ORG\tBank of York", "ORG\tYork Press", "ORG\tYork Airways", "ORG\tYork York", "LOC\tNew York", "LOC\tYork", "LOC\tYork", "PER\tAda York",
	})
	for mention, want := range map[string]string{
		"york":    "[{LOC York whole 2} {ORG York Press first 4} {PER Ada York last 1} {ORG York Airways first 4}]",
		"NY":      "[{LOC New York initials 1}]",
		"Bank of": "[{ORG Bank of York head 1}]",
		"of":      "[]",
	} {
		if got := fmt.Sprint(l.Candidates(mention)); got != want {
			t.Errorf("%s: got %s", mention, got)
		}
	}
}

// FuzzTemplates wants an error, or templates that each give every word one feature.
func FuzzTemplates(f *testing.F) {
	fuzz.Seed(f, "lower[-1]|suffix3[0]", "words distance[+2]|chunk[0]", "pos[0] focus[0]")
	s := corpus.Sentence{Words: []string{"Owls", "hunt"}, POS: []string{"NNS", "VBP"}}
	f.Fuzz(func(t *testing.T, text string) {
		templates, err := feature.Parse([]string{text})
		features := 0
		feature.Apply(templates, &s, 1, func(int, []byte) { features++ })
		if features != 2*len(templates) || err != nil && templates != nil {
			t.Errorf("%q: %d features of %d templates, %v", text, features, len(templates), err)
		}
	})
}

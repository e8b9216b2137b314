package corpus

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

func TestDevIsWholeDocuments(t *testing.T) {
	for name, sentence := range map[string]func(document, i int) string{
		"docstart": func(document, i int) string {
			return noteIf(i == 0, "-DOCSTART- O\n\n") + fmt.Sprintf("d%d B-X\ns%d O\n\n", document, i)
		},
		"newdoc": func(document, i int) string {
			return noteIf(i == 0, "# newdoc id = %d\n", document) + fmt.Sprintf("1\td%d\t_\tX\t_\t_\t0\troot\t_\t_\n\n", document)
		},
		"propbank": func(document, i int) string {
			return fmt.Sprintf("doc%d %d 0 d%[1]d VB - go go.01 (V*)\ndoc%[1]d %[2]d 1 home NN - - - (ARG4*)\n\n", document, i)
		},
	} {
		var text strings.Builder
		for document := range 45 {
			for i := range 3 {
				text.WriteString(sentence(document, i))
			}
		}
		c, err := FromFiles(write(t, text.String()), "", "", Options{})
		if err != nil {
			t.Fatal(err)
		}
		if want := []int{57, 58, 59, 117, 118, 119}; !slices.Equal(c.HeldOut, want) || c.Dev[3].Words[0] != "d39" || len(c.Train) != 129 {
			t.Errorf("%s: held out %v, and kept %d", name, c.HeldOut, len(c.Train))
		}
	}
}

func TestDevIsBlocksWithoutDocumentMarks(t *testing.T) {
	for n, want := range map[int][]Span{
		2:    {{Start: 1, End: 2}},
		100:  {{Start: 95, End: 100}},
		4100: {{Start: 1948, End: 2050}, {Start: 3997, End: 4100}},
	} {
		c := &Corpus{}
		for i := range n {
			c.Train = append(c.Train, Sentence{Words: []string{fmt.Sprint(i)}})
		}
		c.HoldOutDev()
		var got []Span
		for k, i := range c.HeldOut {
			if k == 0 || c.HeldOut[k-1] != i-1 {
				got = append(got, Span{Start: i})
			}
			got[len(got)-1].End = i + 1
			if c.Dev[k].Words[0] != fmt.Sprint(i) {
				t.Fatalf("dev sentence %d is %v, not sentence %d", k, c.Dev[k].Words, i)
			}
		}
		if !slices.Equal(got, want) || len(c.Train)+len(c.Dev) != n {
			t.Errorf("of %d, held out %v and kept %d", n, got, len(c.Train))
		}
	}
}

func TestFilesAreJoinedInOrder(t *testing.T) {
	dir := t.TempDir()
	a := writeIn(t, dir, "a", "\nMira B-PER\nsings O\n")
	b := writeIn(t, dir, "b", "Go\tO\n\nto\tO\nOslo\tB-LOC\n")
	c, err := FromPaths(Paths{Train: []string{a, b}, Dev: []string{b, a}}, Options{})
	if err != nil {
		t.Fatal(err)
	}
	if c.Name != "a+b" || len(c.Train) != 3 || c.Train[2].Origin.String() != b+":3" || c.Dev[2].Words[0] != "Mira" || c.HeldOut != nil {
		t.Errorf("got %+v", c)
	}
	if got := c.FirstSentence(); got != a+":2: Mira [B-PER]  sings [O]" {
		t.Errorf("the first sentence is shown as %q", got)
	}
}

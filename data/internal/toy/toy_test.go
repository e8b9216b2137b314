package toy

import (
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/trellis/trellis/lib/corpus"
)

func Example() {
	_, _, test := Splits()
	fmt.Println(test[2].Words, test[2].XPOS, test[2].Heads)
	// Output: [She sees London .] [PRP VBZ NNP .] [2 0 2 2]
}

// Stored models and recorded runs are keyed by this hash, so a change to the grammar should be meant.
func TestSentencesAreFixed(t *testing.T) {
	var c corpus.Corpus
	c.Train, c.Dev, c.Test = Splits()
	if got := c.Hash()[:16]; got != "d2c3ded60b340fd0" {
		t.Errorf("the hash is %s", got)
	}
}

// brackets lists the extents of a tree's nodes.
func brackets(tree *corpus.Tree, start int, into map[[2]int]bool) (end int) {
	if end = start; tree.Children == nil {
		end++
	}
	for _, child := range tree.Children {
		end = brackets(child, end, into)
	}
	into[[2]int{start, end}] = true
	return end
}

func TestLayersAgree(t *testing.T) {
	train, dev, test := Splits()
	all := slices.Concat(train, dev, test)
	for _, s := range all {
		var words, tags []string
		for _, leaf := range s.Tree.Leaves() {
			words, tags = append(words, leaf.Word), append(tags, leaf.Label)
		}
		if !slices.Equal(words, s.Words) || !slices.Equal(tags, s.XPOS) || slices.Contains(s.POS, "") {
			t.Fatalf("%v: the leaves or tags differ", s.Words)
		}
		phrases := map[[2]int]bool{}
		brackets(s.Tree, 0, phrases)
		spans := slices.Clone(s.Entities)
		for _, frame := range s.Frames {
			spans = append(spans, frame.Arguments...)
		}
		for _, span := range spans {
			if !phrases[[2]int{span.Start, span.End}] {
				t.Fatalf("%v: %v is no phrase", s.Words, span)
			}
		}
		if root := slices.Index(s.Heads, 0); root < 0 || slices.Contains(s.Heads[root+1:], 0) {
			t.Fatalf("%v: the heads %v have no single root", s.Words, s.Heads)
		}
		for i, h := range s.Heads {
			for j, g := range s.Heads {
				if a, b, c, d := min(i+1, h), max(i+1, h), min(j+1, g), max(j+1, g); a < c && c < b && b < d {
					t.Fatalf("%v: the arcs %v cross", s.Words, s.Heads)
				}
			}
		}
	}
	// The writers refuse spans that overlap, and the reader refuses cycles.
	for _, format := range []corpus.Format{corpus.CoNLLU, corpus.PropBank} {
		var text strings.Builder
		if err := corpus.Write(&text, format, "", all); err != nil {
			t.Fatal(err)
		}
		path := filepath.Join(t.TempDir(), "toy")
		if err := os.WriteFile(path, []byte(text.String()), 0o644); err != nil {
			t.Fatal(err)
		}
		file, err := corpus.ReadFile(path, corpus.Options{})
		if err != nil {
			t.Fatal(err)
		}
		for i, want := range all {
			if format == corpus.CoNLLU {
				want.Frames, want.Tree = nil, nil
			} else {
				want = corpus.Sentence{Words: want.Words, POS: want.XPOS, Frames: want.Frames, Tree: want.Tree}
			}
			want.Origin = file.Sentences[i].Origin
			if !reflect.DeepEqual(file.Sentences[i], want) {
				t.Fatalf("%v came back from %s as %+v", want.Words, format, file.Sentences[i])
			}
		}
	}
}

func TestWordsAreAmbiguousAndSomeUnseen(t *testing.T) {
	train, _, test := Splits()
	seen := map[string]bool{}
	for _, s := range train {
		for i, word := range s.Words {
			seen[word], seen[word+"/"+s.POS[i]] = true, true
		}
		for _, e := range s.Entities {
			seen[strings.Join(s.Words[e.Start:e.End], " ")+"/"+e.Label] = true
		}
	}
	for _, want := range []string{"man/NOUN", "man/VERB", "that/DET", "that/SCONJ", "Jordan/PER", "Jordan/LOC", "New York/LOC", "boats"} {
		if !seen[want] {
			t.Errorf("train lacks %s", want)
		}
	}
	unseen, words := 0, 0
	for _, s := range test {
		for _, word := range s.Words {
			if words++; !seen[word] {
				unseen++
			}
		}
	}
	if share := float64(unseen) / float64(words); share < 0.02 || share > 0.1 {
		t.Errorf("%.3f of the test words are unseen", share)
	}
}

package corpus

import (
	"slices"
	"strings"
	"testing"
)

// Allows must accept exactly the tag sequences that Tags can write.
func TestAllowsMatchesTags(t *testing.T) {
	for _, scheme := range []Scheme{IOB1, IOB2, IOBES} {
		set := scheme.TagSet([]string{"A", "b-c"})
		var extend func(tags []string)
		extend = func(tags []string) {
			path, legal := slices.Concat([]string{""}, tags, []string{""}), true
			for i := range len(path) - 1 {
				legal = legal && scheme.Allows(path[i], path[i+1])
			}
			spans, repairs := Spans(tags)
			if written := slices.Equal(scheme.Tags(spans, len(tags)), tags); written != legal {
				t.Fatalf("%s %v: allowed %v, but written %v", scheme, tags, legal, written)
			}
			if _, dropped := scheme.Strict(tags); (dropped == 0) != legal || legal && scheme != IOB1 && repairs > 0 {
				t.Fatalf("%s %v: legal %v, but %d dropped and %d repaired", scheme, tags, legal, dropped, repairs)
			}
			for i := 0; len(tags) < 4 && i < len(set); i++ {
				extend(append(slices.Clip(tags), set[i]))
			}
		}
		extend(nil)
	}
}

func TestSpansIsLenient(t *testing.T) {
	for _, c := range []struct {
		tags    string
		want    []Span
		repairs int
	}{
		{"I-PER I-PER B-PER O I-LOC", []Span{{0, 2, "PER"}, {2, 3, "PER"}, {4, 5, "LOC"}}, 2},
		{"B-A I-B", []Span{{0, 1, "A"}, {1, 2, "B"}}, 1},
		{"B-A L-A U-A", []Span{{0, 2, "A"}, {2, 3, "A"}}, 0},
		{"B M E S", []Span{{0, 3, ""}, {3, 4, ""}}, 0},
		{"B-A I-A O S-A E-A", []Span{{0, 2, "A"}, {3, 4, "A"}, {4, 5, "A"}}, 2},
		{"O", []Span{}, 0},
	} {
		if got, repairs := Spans(strings.Fields(c.tags)); got == nil || !slices.Equal(got, c.want) || repairs != c.repairs {
			t.Errorf("%s: got %v with %d repairs", c.tags, got, repairs)
		}
	}
}

func TestSchemeAsText(t *testing.T) {
	for _, scheme := range []Scheme{IOB1, IOB2, IOBES} {
		text, _ := scheme.MarshalText()
		back := Scheme(-1)
		if err := back.UnmarshalText(text); err != nil || back != scheme {
			t.Errorf("%s came back as %s, %v", scheme, back, err)
		}
	}
	if err := new(Scheme).UnmarshalText([]byte("xyz")); err == nil {
		t.Error("an unknown scheme was accepted")
	}
}

func TestHashSeesEveryChange(t *testing.T) {
	seen := map[string]int{}
	ab := []string{"a", "b"}
	for i, c := range []Corpus{
		{Train: []Sentence{{Words: ab}}},
		{Dev: []Sentence{{Words: ab}}},
		{Task: NER, Train: []Sentence{{Words: ab}}},
		{Train: []Sentence{{Words: []string{"ab"}}}},
		{Train: []Sentence{{Words: ab, POS: ab}}},
		{Train: []Sentence{{Words: ab, XPOS: ab}}},
		{Train: []Sentence{{Words: ab, Chunks: []Span{}}}},
		{Train: []Sentence{{Words: ab, Chunks: []Span{{0, 1, "A"}}}}},
		{Train: []Sentence{{Words: ab, Entities: []Span{{0, 1, "A"}}}}},
		{Train: []Sentence{{Words: ab, Frames: []Frame{{Predicate: 1}}}}},
		{Train: []Sentence{{Words: ab, Heads: []int{0, 1}}}},
		{Train: []Sentence{{Words: ab, Tree: &Tree{Label: "S"}}}},
	} {
		hash := c.Hash()
		if other, ok := seen[hash]; ok {
			t.Errorf("corpora %d and %d have one hash", other, i)
		}
		if c.Name, seen[hash] = "renamed", i; c.Hash() != hash {
			t.Errorf("corpus %d: the name changes the hash", i)
		}
	}
}

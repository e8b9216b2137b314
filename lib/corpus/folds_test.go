package corpus

import (
	"slices"
	"strconv"
	"testing"
)

func TestFoldsTestEachSentenceOnceAndDivideNoDocument(t *testing.T) {
	c := &Corpus{}
	for i := range 100 {
		c.Train = append(c.Train, Sentence{Words: []string{strconv.Itoa(i)}, Origin: Origin{Line: i, Document: i / 7}})
	}
	c.HoldOutDev()
	folds, err := c.Folds(3)
	if err != nil {
		t.Fatal(err)
	}
	tested := map[int]bool{}
	for _, fold := range folds {
		if n := len(fold.Test); n < 28 || n > 37 || len(fold.Dev) == 0 || n+len(fold.Dev)+len(fold.Train) != 100 {
			t.Errorf("%s has %d, %d and %d sentences", fold.Name, len(fold.Train), len(fold.Dev), n)
		}
		for _, s := range fold.Test {
			tested[s.Origin.Line] = true
			if slices.ContainsFunc(slices.Concat(fold.Train, fold.Dev), func(other Sentence) bool { return other.Origin.Document == s.Origin.Document }) {
				t.Fatalf("%s divides document %d", fold.Name, s.Origin.Document)
			}
		}
	}
	if _, err := c.Folds(51); len(tested) != 100 || err == nil {
		t.Errorf("%d sentences are tested, and 51 folds give the error %v", len(tested), err)
	}

	small := folds[0].Share(0.25).Train
	large := folds[0].Share(0.5).Train
	lacking := func(s Sentence) bool {
		return !slices.ContainsFunc(large, func(other Sentence) bool { return other.Origin == s.Origin })
	}
	if len(large) != (len(folds[0].Train)+1)/2 || len(small) < 10 || len(small) >= len(large) || slices.ContainsFunc(small, lacking) {
		t.Errorf("a quarter has %d sentences and a half %d, or they are not nested", len(small), len(large))
	}
}

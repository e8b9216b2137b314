package phrase_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/trellis/trellis/lib/feature/phrase"
)

func ExampleIndex() {
	index := phrase.NewIndex([]string{"York", "New York", "New York City Hall", "Apollo 0"})
	fmt.Println(index.Matches(strings.Fields("New York City saw Apollo 11 New")))
	fmt.Println(index.Word("YORK"), index.Word("New"))
	// Output:
	// [{0 2 1} {4 6 3}]
	// 0 -1
}

var (
	towns  = []string{"Oslo", "Lagos", "Kyoto", "Lima", "Quito", "Cairo", "San Marino"}
	people = []string{"Mira", "Omar", "Ada", "Kofi", "Lena", "Yuki"}
)

// text has towns and people in contexts of their own, among enough other sentences for San Marino to stand out.
func text() *phrase.Text {
	rng := rand.New(rand.NewPCG(1, 1))
	pick := func(from ...string) string { return from[rng.IntN(len(from))] }
	var sentences [][]string
	for range 400 {
		sentences = append(sentences,
			strings.Fields(pick("in ", "to ", "from ", "near ")+pick(towns...)+pick(" .", " ,")),
			strings.Fields(pick("( ", "- ")+pick(people...)+pick(" said", " sang", " left", " won")),
			strings.Fields("it is what it is , is it not ? it is ! so it is"), nil)
	}
	return phrase.Read(append(sentences, []string{"once"}))
}

func TestReadKeepsRepeatedWordsAndCohesivePairs(t *testing.T) {
	phrases := text().Phrases
	longer := slices.DeleteFunc(slices.Clone(phrases), func(p string) bool { return !strings.Contains(p, " ") })
	if !slices.Equal(longer, []string{"San Marino"}) || !slices.Contains(phrases, "Marino") || slices.Contains(phrases, "once") {
		t.Errorf("got %q", phrases)
	}
}

func TestClustersFollowContexts(t *testing.T) {
	text := text()
	clusterings := text.Cluster([]int{8, 1000}, rand.New(rand.NewPCG(1, 1)))
	of := func(p string) int { return clusterings[0][slices.Index(text.Phrases, p)] }
	for _, person := range people {
		if slices.ContainsFunc(towns, func(town string) bool { return of(town) == of(person) }) {
			t.Errorf("%s is with a town", person)
		}
	}
	if !slices.ContainsFunc(towns[:6], func(town string) bool { return of(town) == of("San Marino") }) {
		t.Error("San Marino is with no other town")
	}
	if len(clusterings[1]) != len(text.Phrases) || slices.Max(clusterings[0]) >= 8 {
		t.Errorf("got %v", clusterings)
	}
}

func TestVectorsFollowContextsAndInfusedLexicons(t *testing.T) {
	const size = 10
	text := text()
	embed := func(names ...string) []float32 { return text.Embed(size, names, rand.New(rand.NewPCG(1, 1))) }
	cosine := func(vectors []float32, a, b string) (sum float32) {
		for i := range size {
			sum += vectors[slices.Index(text.Phrases, a)*size+i] * vectors[slices.Index(text.Phrases, b)*size+i]
		}
		return sum
	}
	plain, infused := embed(), embed("EAST\tKyoto", "EAST\tSan Marino", "EAST\tAtlantis")
	if like, unlike := cosine(plain, "Oslo", "San Marino"), cosine(plain, "Oslo", "Mira"); like < 0.8 || unlike > 0.5 {
		t.Errorf("two towns have the cosine %v, and a town and a person %v", like, unlike)
	}
	gap := func(vectors []float32) float32 {
		return cosine(vectors, "Kyoto", "San Marino") - cosine(vectors, "Kyoto", "Oslo")
	}
	if gap(infused) < max(gap(plain), 0)+0.1 || !slices.Equal(plain, embed()) {
		t.Errorf("a lexicon takes the gap from %v to %v, or a seed does not repeat", gap(plain), gap(infused))
	}
}

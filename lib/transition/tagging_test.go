package transition

import (
	"errors"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestTaggingReachesJustTheAllowedSequences(t *testing.T) {
	rng := rand.New(rand.NewPCG(6, 6))
	row := func() []bool { return []bool{rng.IntN(2) == 0, rng.IntN(2) == 0, rng.IntN(2) == 0} }
	for range 300 {
		table := Allowed{Start: row(), Next: [][]bool{row(), row(), row()}, End: row()}
		g := must(NewTagging([]string{"x", "y", "z"}, table))
		for n := 1; n <= 6; n++ {
			var count func(allowed []bool, left int) int
			count = func(allowed []bool, left int) (sum int) {
				for tag, ok := range allowed {
					if ok && left > 1 {
						sum += count(table.Next[tag], left-1)
					} else if ok && table.End[tag] {
						sum++
					}
				}
				return sum
			}
			got := 0
			var walk func(p Prefix)
			walk = func(p Prefix) {
				legal := g.Legal(nil, p)
				if g.Final(p) && table.End[p.Previous(0)] {
					got++
				} else if len(legal) == 0 && p.Len() > 0 {
					t.Fatalf("%v: %v is a dead end in %d words", table, g.Tags(p), n)
				}
				for _, tag := range legal {
					walk(g.Apply(p, tag))
				}
			}
			if walk(g.Start(n)); got != count(table.Start, n) {
				t.Fatalf("%v: %d sequences of %d words, want %d", table, got, n, count(table.Start, n))
			}
		}
	}
}

func TestTaggingOracle(t *testing.T) {
	g := must(NewTagging([]string{"O", "B", "I"}, Allowed{Start: []bool{true, true, false}}))
	gold := []string{"B", "I", "O"}
	p := must(Replay(g, 3, must(g.Oracle(gold))))[3]
	if !slices.Equal(g.Tags(p), gold) || p.Previous(0) != 0 || p.Previous(2) != 1 || p.Previous(3) != None {
		t.Errorf("rebuilt %v with history %d, %d, %d", g.Tags(p), p.Previous(0), p.Previous(2), p.Previous(3))
	}
	if _, err := g.Oracle([]string{"I"}); !errors.Is(err, ErrIllegal) {
		t.Errorf("I at the start: got %v", err)
	}
	if _, err := g.Oracle([]string{"E"}); !errors.Is(err, ErrUnknownLabel) {
		t.Errorf("an unknown tag: got %v", err)
	}
}

func TestNewTaggingRefusesBadTables(t *testing.T) {
	for _, c := range []struct {
		tags  []string
		table Allowed
	}{
		{nil, Allowed{}},
		{[]string{"x", "x"}, Allowed{}},
		{[]string{"x", "y"}, Allowed{End: []bool{true}}},
		{[]string{"x", "y"}, Allowed{Next: [][]bool{{true, true}}}},
		{[]string{"x", "y"}, Allowed{Next: [][]bool{{true, true}, {true}}}},
	} {
		if _, err := NewTagging(c.tags, c.table); err == nil {
			t.Errorf("accepted %v", c)
		}
	}
}

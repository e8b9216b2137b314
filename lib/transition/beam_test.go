package transition

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"
)

// hops crosses a sentence one, two or three words at a time, so its sequences differ in length.
// The state is the number of words left.
type hops struct{}

func (hops) Actions() int               { return 3 }
func (hops) Name(action int) string     { return fmt.Sprint("HOP-", action+1) }
func (hops) Start(words int) int        { return words }
func (hops) Apply(left, action int) int { return left - action - 1 }
func (hops) Final(left int) bool        { return left == 0 }
func (hops) Legal(dst []int, left int) []int {
	return append(dst, []int{0, 1, 2}[:min(left, 3)]...)
}

// extend hashes one more action into a history. The empty history is 0.
func extend(history uint64, action int) uint64 {
	return rand.NewPCG(history, uint64(action)+1).Uint64()
}

// hashScore is an arbitrary score in [-2, 2) that depends on the whole history.
func hashScore(history uint64, action int) float64 {
	return float64(extend(history, action)>>11)/(1<<51) - 2
}

// historyScorer is recurrent: it knows each item's history only through Parent and Action.
func historyScorer[S any](actions int, score func(history uint64, action int) float64) Scorer[S] {
	var hidden []uint64
	return func(items []Item[S], scores []float64) error {
		hidden = histories(items, hidden)
		for i := range scores {
			scores[i] += score(hidden[i/actions], i%actions)
		}
		return nil
	}
}

// histories takes the parents' histories from before, or from the items themselves if it is nil.
func histories[S any](items []Item[S], before []uint64) []uint64 {
	after := make([]uint64, len(items))
	if before == nil {
		before = after
	}
	for row, item := range items {
		if item.Parent != None {
			after[row] = extend(before[item.Parent], item.Action)
		}
	}
	return after
}

// plainBeam is the search at its simplest: expand everything, sort and cut. With no limit on the
// width it enumerates all sequences.
func plainBeam[S any](system System[S], words, width int, local bool, score func(uint64, int) float64) []Hypothesis[S] {
	beam := []Hypothesis[S]{{State: system.Start(words), Actions: []int{}}}
	for slices.ContainsFunc(beam, func(h Hypothesis[S]) bool { return !system.Final(h.State) }) {
		var next []Hypothesis[S]
		for _, h := range beam {
			if system.Final(h.State) {
				next = append(next, h)
			}
			history, z := uint64(0), 0.0
			for _, action := range h.Actions {
				history = extend(history, action)
			}
			legal := system.Legal(nil, h.State)
			for _, action := range legal {
				z += math.Exp(score(history, action))
			}
			for _, action := range legal {
				o := score(history, action)
				if local {
					o -= math.Log(z)
				}
				if o > math.Inf(-1) {
					next = append(next, Hypothesis[S]{system.Apply(h.State, action), append(slices.Clone(h.Actions), action), h.Score + o})
				}
			}
		}
		slices.SortStableFunc(next, func(a, b Hypothesis[S]) int { return cmp.Compare(b.Score, a.Score) })
		beam = next[:min(width, len(next))]
	}
	return beam
}

func checkDecode[S any](t *testing.T, system System[S], lengths []int) {
	t.Helper()
	tied := func(history uint64, action int) float64 { return math.Round(hashScore(history, action) / 2) }
	masked := func(history uint64, action int) float64 {
		if action == 1 && history%3 == 0 {
			return math.Inf(-1)
		}
		return hashScore(history, action)
	}
	for i, c := range []struct {
		local bool
		score func(uint64, int) float64
	}{{false, hashScore}, {true, hashScore}, {false, tied}, {false, masked}, {true, masked}} {
		for _, width := range []int{1, 2, 3, 8, math.MaxInt} {
			beam := Beam[S]{System: system, Scorer: historyScorer[S](system.Actions(), c.score), Width: width, Local: c.local, Trace: true}
			for s, result := range must(beam.Decode(lengths)) {
				same := func(a, b Hypothesis[S]) bool {
					return slices.Equal(a.Actions, b.Actions) && math.Abs(a.Score-b.Score) < 1e-9 && reflect.DeepEqual(a.State, b.State)
				}
				if !slices.EqualFunc(result.Best, plainBeam(system, lengths[s], width, c.local, c.score), same) {
					t.Fatalf("%T, case %d, width %d, %d words: differs from the plain search", system, i, width, lengths[s])
				}
				if alone := must(beam.Decode(lengths[s : s+1]))[0]; !reflect.DeepEqual(alone, result) {
					t.Fatalf("%T, case %d, width %d, %d words: alone differs from batched", system, i, width, lengths[s])
				}
			}
		}
	}
}

func threeTags() *Tagging {
	return must(NewTagging([]string{"O", "B", "I"}, Allowed{Start: []bool{true, true, false}, End: []bool{true, false, true}}))
}

func TestDecodeEqualsPlainSearchAndEnumeration(t *testing.T) {
	for _, p := range parsers(twoLabels) {
		checkDecode(t, p, []int{3, 0, 1, 4, 2})
	}
	checkDecode(t, threeTags(), []int{2, 0, 5, 1})
	checkDecode(t, hops{}, []int{8, 0, 1, 5})
}

func TestScorerIsCalledOnceAStep(t *testing.T) {
	var calls []string
	beam := Beam[Prefix]{System: threeTags(), Width: 2, Scorer: func(items []Item[Prefix], _ []float64) error {
		var call strings.Builder
		for _, item := range items {
			fmt.Fprint(&call, []int{item.Sentence, item.Step, item.Parent, item.Action})
		}
		calls = append(calls, call.String())
		return nil
	}}
	results := must(beam.Decode([]int{2, 0, 3}))
	want := []string{"[0 0 -1 -1][2 0 -1 -1]", "[0 1 0 0][0 1 0 1][2 1 1 0][2 1 1 1]", "[2 2 2 0][2 2 2 1]"}
	if !slices.Equal(calls, want) {
		t.Errorf("got calls %q, want %q", calls, want)
	}
	if len(results) != 3 || len(results[1].Best) != 1 || len(results[1].Best[0].Actions) != 0 || results[0].Trace != nil {
		t.Errorf("got %v, want three results without traces, the second empty", results)
	}
}

func constant(row ...float64) Scorer[int] {
	return historyScorer[int](len(row), func(_ uint64, action int) float64 { return row[action] })
}

func TestBadScoresAreNamedErrors(t *testing.T) {
	inf, nan, broken := math.Inf(1), math.NaN(), errors.New("broken")
	for i, c := range []struct {
		scorer Scorer[int]
		want   error
	}{
		{constant(0, nan, 0), ErrScore},
		{constant(0, inf, 0), ErrScore},
		{constant(-inf, -inf, 0), ErrNoAction},
		{constant(0, 0, nan), nil}, // a hop of three is never legal here
		{constant(-inf, 1e300, 0), nil},
		{func([]Item[int], []float64) error { return broken }, broken},
	} {
		for _, local := range []bool{false, true} {
			if _, err := (Beam[int]{System: hops{}, Scorer: c.scorer, Width: 2, Local: local}).Decode([]int{2}); !errors.Is(err, c.want) {
				t.Errorf("case %d, local %v: got %v, want %v", i, local, err, c.want)
			}
		}
	}
	never := must(NewTagging([]string{"x"}, Allowed{Next: [][]bool{{false}}}))
	_, err := Beam[Prefix]{System: never, Scorer: historyScorer[Prefix](1, hashScore), Width: 1}.Decode([]int{1, 2})
	if want := "sentence 2 of the batch: step 1: no legal action"; !errors.Is(err, ErrNoAction) || err.Error() != want {
		t.Errorf("got %v, want %s", err, want)
	}
}

func TestMisuseIsAnError(t *testing.T) {
	good := Beam[int]{System: hops{}, Scorer: constant(0, math.Inf(-1), 0), Width: 1}
	local, narrow := good, good
	local.Local, narrow.Width = true, 0
	failure := func(_ []Update[int], err error) error { return err }
	_, negative := good.Decode([]int{-1})
	for i, err := range []error{
		negative,
		failure(Beam[int]{}.Likelihood([]int{1}, [][]int{{0}})),
		failure(local.Likelihood([]int{1}, [][]int{{0}})),
		failure(narrow.Likelihood([]int{1}, [][]int{{0}})),
		failure(good.Likelihood([]int{1}, nil)),
	} {
		if err == nil {
			t.Errorf("case %d was accepted", i)
		}
	}
	for _, gold := range [][]int{{0}, {2}, {1}} { // too short, illegal, scored -Inf
		if err := failure(good.Perceptron([]int{2}, [][]int{gold})); !errors.Is(err, ErrIllegal) {
			t.Errorf("gold %v: got %v", gold, err)
		}
	}
}

// BenchmarkDecode parses 64 sentences of 25 words with 100 actions and a scorer that only copies.
func BenchmarkDecode(b *testing.B) {
	var r Relations
	for i := range 49 {
		r.Arcs = append(r.Arcs, fmt.Sprint(i))
	}
	p, lengths := NewArcStandard(r), slices.Repeat([]int{25}, 64)
	table := make([]float64, 1<<17)
	for i := range table {
		table[i] = hashScore(0, i)
	}
	beam := Beam[Config]{System: p, Scorer: func(items []Item[Config], scores []float64) error {
		copy(scores, table[items[0].Step*101:])
		return nil
	}}
	for _, width := range []int{1, 8} {
		for _, local := range []bool{false, true} {
			b.Run(fmt.Sprintf("width=%d/local=%v", width, local), func(b *testing.B) {
				b.ReportAllocs()
				beam.Width, beam.Local = width, local
				for b.Loop() {
					must(beam.Decode(lengths))
				}
				b.ReportMetric(float64(b.N*len(lengths))/b.Elapsed().Seconds(), "sentences/s")
			})
		}
	}
}

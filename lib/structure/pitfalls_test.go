package structure_test

import (
	"errors"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/trellis/trellis/lib/structure"
	"github.com/trellis/trellis/lib/structure/chain"
	"github.com/trellis/trellis/lib/structure/nonprojective"
	"github.com/trellis/trellis/lib/structure/projective"
	"github.com/trellis/trellis/lib/structure/semimarkov"
	"github.com/trellis/trellis/lib/structure/spans"
	"github.com/trellis/trellis/lib/structure/structuretest"
)

func TestPaddingIsNeverScored(t *testing.T) {
	space, padded := chain.Space{Length: 2, Tags: 2}, chain.Space{Length: 5, Tags: 2}
	near(t, "log Z", must(structure.LogZ(space, make([]float64, space.Size()))), 1.3863, 1e-4)
	if _, err := structure.LogZ(space, make([]float64, padded.Size())); err == nil {
		t.Error("scores padded to five words pass for two")
	}
}

func TestBatchEqualsAloneAndKeepsEmptySentences(t *testing.T) {
	lengths := []int{1, 0, 1, 9, 4, 30, 2}
	decode := func(i int) (structure.Solution, error) {
		space := chain.Space{Length: lengths[i], Tags: 4}
		return space.Best(normal(space.Size(), 1, uint64(i)))
	}
	got := make([]structure.Solution, len(lengths))
	if err := structure.Batch(len(lengths), func(i int) (err error) {
		got[i], err = decode(i)
		return err
	}); err != nil {
		t.Fatal(err)
	}
	for i := range lengths {
		if alone := must(decode(i)); !slices.Equal(got[i].Parts, alone.Parts) || (len(alone.Parts) == 0) != (lengths[i] == 0) {
			t.Errorf("sentence %d gives %v in a batch and %v alone", i, got[i], alone)
		}
	}
}

func TestBatchReportsTheFirstErrorAndPassesOnPanics(t *testing.T) {
	err := structure.Batch(9, func(i int) error {
		if i%4 == 3 {
			return structure.ErrNoStructure
		}
		return nil
	})
	if !errors.Is(err, structure.ErrNoStructure) || !strings.Contains(err.Error(), "sentence 3") {
		t.Errorf("got %v", err)
	}
	defer func() {
		if cause := recover(); cause != "broken" {
			t.Errorf("recovered %v", cause)
		}
	}()
	t.Error(structure.Batch(9, func(int) error { panic("broken") }))
}

func TestAFaultInABatchNamesItsLine(t *testing.T) {
	defer func() {
		if fault, ok := recover().(error); !ok || !strings.Contains(fault.Error(), "pitfalls_test.go:") {
			t.Errorf("recovered %v", fault)
		}
	}()
	t.Error(structure.Batch(2, func(i int) error { return []error{nil}[i] }))
}

func TestLogAddOfForbiddenPartsHasAGradient(t *testing.T) {
	nested := structure.Recurrence{Parts: 3, Items: 2, Build: func(item int, ways *structure.Ways) {
		if item == 0 {
			ways.Leaf(0)
			ways.Leaf(1)
		} else {
			ways.Unary(0)
			ways.Leaf(2)
		}
	}}
	gradient := make([]float64, 3)
	if value := must(nested.Marginals([]float64{math.Inf(-1), math.Inf(-1), 2}, gradient)); value != 2 || !slices.Equal(gradient, []float64{0, 0, 1}) {
		t.Errorf("value %v, gradient %v", value, gradient)
	}
}

func TestHugeArcScoresKeepTheirPrecision(t *testing.T) {
	space := projective.Space{Length: 3}
	scores, marginals := slices.Repeat([]float64{1e6}, space.Size()), make([]float64, space.Size())
	for _, heads := range structuretest.Trees(3, false, true) {
		near(t, "log p", must(structure.LogProb(space, scores, must(space.Parts(heads)))), -math.Log(7), 1e-8)
	}
	must(space.Marginals(scores, marginals))
	for word := 1; word <= 3; word++ {
		near(t, "a word's head marginals", marginals[word]+marginals[4+word]+marginals[8+word]+marginals[12+word], 1, 1e-12)
	}
}

func TestOnlyMinusInfinityForbidsAMove(t *testing.T) {
	const O, B, I = 0, 1, 2
	space := chain.Space{Length: 2, Tags: 3}
	scores := make([]float64, space.Size())
	copy(scores, []float64{2, 1, 0, 0, 0, 3})
	if best := must(space.Best(scores)); best.Score != 5 || !slices.Equal(space.Sequence(best.Parts), []int{O, I}) {
		t.Errorf("unconstrained: %v", best)
	}
	scores = must(structure.Forbid(space, scores, space.Start(I), space.Transition(1, O, I)))
	if best := must(space.Best(scores)); best.Score != 4 || !slices.Equal(space.Sequence(best.Parts), []int{B, I}) {
		t.Errorf("constrained: %v", best)
	}
	near(t, "legal paths", must(structure.Count(space, scores)), 5, 0)
}

func errorOf[T any](_ T, err error) error { return err }

func TestBadInputIsNamed(t *testing.T) {
	tree, tags := nonprojective.Space{Length: 3}, chain.Space{Length: 3, Tags: 2}
	cut, phrases := semimarkov.Space{Length: 3, Labels: 1, MaxWidth: 2}, spans.Space{Length: 3, Labels: 1}
	zeros := make([]float64, tags.Size())
	loop := structure.Recurrence{Parts: 1, Items: 1, Build: func(item int, ways *structure.Ways) { ways.Unary(item, 0) }}
	stray := structure.Recurrence{Parts: 1, Items: 1, Build: func(_ int, ways *structure.Ways) { ways.Leaf(1) }}
	words := []spans.Span{{End: 1}, {Start: 1, End: 2}, {End: 3}}
	for want, err := range map[string]error{
		"word 1 is on a cycle":         errorOf(tree.Parts([]int{2, 1, 0})),
		"word 2 is its own head":       errorOf(tree.Parts([]int{0, 2, 1})),
		"word 3 has head 4":            errorOf(tree.Parts([]int{0, 1, 4})),
		"2 words hang from the root":   errorOf(tree.Parts([]int{0, 0, 1})),
		"2 heads for 3 words":          errorOf(tree.Parts([]int{0, 1})),
		"arc 0→2 crosses arc 3→1":      errorOf(projective.Space{Length: 3}.Parts([]int{3, 0, 2})),
		"position 1 has tag 2":         errorOf(tags.Parts([]int{0, 2, 0})),
		"has width 3":                  errorOf(cut.Parts([]semimarkov.Segment{{End: 3}})),
		"cover 2 positions of 3":       errorOf(cut.Parts([]semimarkov.Segment{{End: 2}})),
		"cannot be in one tree":        errorOf(phrases.Parts(append(words, spans.Span{End: 2}, spans.Span{Start: 1, End: 3}))),
		"negative dimension":           errorOf(chain.Space{Length: -1}.Best(nil)),
		"the same slice":               errorOf(tags.Marginals(zeros, zeros)),
		"part 0 has score -1e+300":     errorOf(stray.Best([]float64{-1e300})),
		"k is 0":                       errorOf(structure.KBest(tags, zeros, 0)),
		"random source":                errorOf(structure.Sample(tags, zeros, 1, nil)),
		"do not form a structure":      errorOf(structure.LogProb(tags, zeros, []int{0, 2, 4})),
		"no part 99":                   errorOf(structure.PartProb(tags, zeros, 99)),
		"cannot be required":           errorOf(structure.Require(tags, zeros, tags.Transition(1, 0, 1))),
		"can occur twice":              errorOf(structure.KBest(bare{tags}, zeros, 8)),
		"which is not an earlier item": errorOf(loop.Best([]float64{0})),
		"item 0 uses part 1":           errorOf(stray.Best([]float64{0})),
		"want a Build function":        errorOf(structure.Recurrence{}.Best(nil)),
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestProbabilityOfManyPartsWithoutImpose(t *testing.T) {
	space := projective.Space{Length: 14}
	scores := normal(space.Size(), 1, 5)
	parts := must(space.Best(scores)).Parts
	near(t, "log P", math.Log(must(structure.PartProb(bare{space}, scores, parts...))), must(structure.LogProb(space, scores, parts)), 1e-9)
}

package head

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/trellis/trellis/lib/corpus"
	"github.com/trellis/trellis/lib/encoder"
	"github.com/trellis/trellis/lib/feature"
	"github.com/trellis/trellis/lib/internal/modeltest"
	"github.com/trellis/trellis/lib/model"
	"github.com/trellis/trellis/lib/nn"
	"github.com/trellis/trellis/lib/result"
	"github.com/trellis/trellis/lib/structure/chain"
	"github.com/trellis/trellis/lib/task"
	"github.com/trellis/trellis/lib/train"
)

func must[T any](value T, err error) T { return modeltest.Must(value, err) }

// overWindow is a tiny model with that head.
func overWindow(head model.Head, settings string) model.Recipe {
	recipe := model.Recipe{Seed: 1, Encoder: encoder.Window{Radius: 1}, Head: head}
	return modeltest.Tiny(modeltest.Sized(recipe, "scheme=iobes", ""), settings)
}

// batchOf is one sentence, with a cell of padding.
func batchOf(s corpus.Sentence) *nn.Batch {
	words := len(s.Words)
	return nn.NewBatch(train.Grid{Steps: words + 1, Lanes: 1, Places: []train.Place{{Length: words}}}, []nn.Example{{Sentence: &s}}, nil)
}

// The list of all sequences gives every probability again, for ill-formed sequences and for segments too.
func TestProbabilitiesEqualSumsOverAllSequences(t *testing.T) {
	for _, settings := range []string{
		"loss=wll", "loss=wll constrained=false", "loss=wll constrained=false scheme=iob2", "loss=sll",
		"head=segments", "head=history loss=sll", "head=history loss=wll scheme=iob2",
	} {
		m, output := modeltest.Probe(t, overWindow(Chain{}, settings), modeltest.Names())
		m.Randomise(0.5)
		tagging := must(output.Decode(batchOf(modeltest.Names().Train[0]), 10_000))[0].Tagging
		if tagging.Method != exactMethod {
			t.Errorf("%s has the method %q", settings, tagging.Method)
		}
		sum := func(holds func(tags []string) bool) (total float64) {
			for _, a := range tagging.Alternatives {
				if holds(a.Tags) {
					total += a.Probability
				}
			}
			return total
		}
		if total := sum(func([]string) bool { return true }); math.Abs(total-1) > 1e-9 || len(tagging.Spans) == 0 {
			t.Fatalf("%s: all sequences have the probability %v; %d spans", settings, total, len(tagging.Spans))
		}
		for word, row := range tagging.Marginals {
			for tag, got := range row {
				if want := sum(func(tags []string) bool { return tags[word] == tagging.TagSet[tag] }); math.Abs(got-want) > 1e-9 {
					t.Errorf("%s: word %d, tag %d: got %v, want %v", settings, word, tag, got, want)
				}
			}
		}
		for _, span := range tagging.Spans {
			want := sum(func(tags []string) bool {
				spans, _ := corpus.Spans(tags)
				return slices.Contains(spans, span.Span)
			})
			if math.Abs(span.Probability-want) > 1e-9 {
				t.Errorf("%s: got %+v, want %v", settings, span, want)
			}
		}
		illegal := sum(func(tags []string) bool {
			_, dropped := m.Task().(task.Tagging).Scheme.Strict(tags)
			return dropped > 0
		})
		if (illegal > 0) != strings.Contains(settings, "constrained=false") {
			t.Errorf("%s gives ill-formed sequences the probability %v", settings, illegal)
		}
	}
}

// A beam that is wide enough lists every sequence with its score, and owes nothing to the lattice.
func TestALatticeAgreesWithTheListOfAllSequences(t *testing.T) {
	s := corpus.Sentence{Words: strings.Fields("Mira left New York today too")}
	for _, head := range []model.Head{History{Loss: model.SLL, Beam: 8}, Decoder{Aligned: true, Beam: 4}} {
		_, output := modeltest.Probe(t, overWindow(head, "hidden=8"), modeltest.Names())
		o := output.(*tagSearch)
		tagging := must(o.Decode(batchOf(s), 1))[0].Tagging
		b := batchOf(s)
		o.stepper.feed(b)
		var z, own float64
		third := make([]float64, len(o.tags))
		for _, h := range must(must(o.beam(b, 10_000)).Decode(b.Lengths()))[0].Best {
			p := math.Exp(h.Score)
			z += p
			third[h.Actions[2]] += p
			if slices.Equal(task.Names(o.tags, h.Actions), tagging.Tags) {
				own = p
			}
		}
		mass := 1.0
		if o.stepper.recurrent {
			mass = tagging.BeamMass
			if tagging.Method != beamMethod || !(mass > 0.3 && mass < 0.99) {
				t.Errorf("the decoder has the method %q, and the mass %v", tagging.Method, mass)
			}
		}
		if !(math.Abs(tagging.Probability*z/own-1) < 1e-4) || tagging.Alternatives != nil {
			t.Errorf("%T: got %v, want %v", head, tagging.Probability, own/z)
		}
		for tag, p := range third { // What the lattice holds of a tag can only be too little, and by no more than it lacks.
			if lacking := p/z - mass*tagging.Marginals[2][tag]; lacking < -1e-5 || lacking > 1-mass+1e-5 {
				t.Errorf("%T: tag %d lacks %v, with the mass %v", head, tag, lacking, mass)
			}
		}
	}
}

func TestLongSpansHaveExactProbabilities(t *testing.T) {
	o := &chainOutput{tagging: tagging{tags: corpus.IOB2.TagSet([]string{"X"})}}
	space := chain.Space{Length: 4, Tags: 3}
	posterior := must(space.Posterior(make([]float64, space.Size())))
	// X[1,3) is read in: any, B, I, not I (3·2 ways) and O, I, I, not I (2 ways).
	if got := o.spanProbability(posterior, corpus.Span{Start: 1, End: 3, Label: "X"}); math.Abs(got-8.0/81) > 1e-12 {
		t.Errorf("got %v", got)
	}
}

func TestTheLocalLossDecodesLegalTagsUnlessItIsUnconstrained(t *testing.T) {
	for settings, want := range map[string]bool{"loss=wll": true, "loss=wll constrained=false": false} {
		m := modeltest.Start(t, overWindow(Chain{}, settings), modeltest.Names())
		m.Randomise(1)
		tags := m.Analyse("York left New Mira left York New").Tags
		if _, dropped := corpus.IOBES.Strict(tags); (dropped == 0) != want {
			t.Errorf("%s gives %v", settings, tags)
		}
	}
}

// The graph adds log(1 + Σ exp(link)) to a segment, and the host says exp(link) / (1 + Σ exp(link)) of one link.
func TestLinksAreSummedOutInTheGraphAsOnTheHost(t *testing.T) {
	segments := UsualSegments()
	segments.Sparse.Templates = model.List{"words"}
	segments.Sparse.Gazetteer = encoder.Gazetteer(modeltest.File(t, "names", "LOC New York\nPER Mira Novak\n"))
	segments.Linking = true
	var o *segmentsOutput
	var gains *nn.Computation
	m := modeltest.Build(t, model.Recipe{Head: segments}, modeltest.Names(), func(b *model.Builder, _ model.Encoder) model.Output {
		o = segments.Build(b, nil).(*segmentsOutput)
		gains = b.Compute(o.links.Encode)
		return o
	})
	m.Randomise(0.5)
	s := modeltest.Names().Train[0]
	linker := feature.NewLinker([]string{"LOC\tNew York", "PER\tMira Novak"})
	labels := len(o.labels)
	linked := 0
	for i, gain := range must(gains.Values(nn.Alone(nn.Example{Sentence: &s}, o.links, nil)))[0] {
		label := i % labels
		start := i / labels / o.longest
		span := corpus.Span{Start: start, End: start + 1 + i/labels%o.longest}
		if span.End > len(s.Words) {
			continue
		}
		candidates := len(linker.Candidates(strings.Join(s.Words[span.Start:span.End], " ")))
		if (gain > 0) != (candidates > 0 && label != o.outside) {
			t.Errorf("%v with the label %d gains %v", span, label, gain)
		}
		if link := o.links.Best(s.Words, span, label); link != (result.Link{}) && label != o.outside {
			linked++
			if math.Abs(link.Probability-(1-math.Exp(-float64(gain)))) > 1e-5 {
				t.Errorf("%v gains %v, with the link %+v", span, gain, link)
			}
		}
	}
	if linked == 0 {
		t.Error("nothing was linked")
	}
}

func TestTheSecondChainReadsTheFirst(t *testing.T) {
	recipe := modeltest.Tiny(model.Recipe{Head: Chain{}}, "encoder=none templates=words,shape loss=wll constrained=false stacked=true scheme=iobes epochs=30 rate=0.2")
	m, output := modeltest.Probe(t, recipe, modeltest.Names())
	m.Fit(t)
	first := output.(*chainOutput).first
	if tags := must(first.Decode(batchOf(modeltest.Names().Train[0]), 0))[0].Tags; !slices.Equal(tags, []string{"S-PER", "O", "B-LOC", "E-LOC"}) {
		t.Errorf("the first chain has learned %v", tags)
	}
	before := m.Analyse("Mira left New York").Marginals[0][0] // of O for Mira
	m.Edit(func(array train.Array) {
		if array.Name == "first.sparse" {
			clear(array.Values)
		}
	})
	if after := m.Analyse("Mira left New York").Marginals[0][0]; after <= before {
		t.Errorf("with the first chain erased, the second's doubt goes from %v to %v", before, after)
	}
}

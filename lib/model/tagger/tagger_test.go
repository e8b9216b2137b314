package tagger

import (
	"io"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/trellis/trellis/data"
	"github.com/trellis/trellis/lib/corpus"
	"github.com/trellis/trellis/lib/model"
	"github.com/trellis/trellis/lib/nn"
	"github.com/trellis/trellis/lib/result"
	"github.com/trellis/trellis/lib/structure/chain"
	"github.com/trellis/trellis/lib/train"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func start(t *testing.T, c Config, on *corpus.Corpus) (*Model, train.Learner) {
	t.Helper()
	m, learner, err := c.Start(t.Context(), on, io.Discard)
	if err != nil {
		t.Fatal(err)
	}
	return m, learner
}

func tiny() *corpus.Corpus {
	return &corpus.Corpus{Task: corpus.NER, Train: []corpus.Sentence{{
		Words:    strings.Fields("Mira left New York"),
		Entities: []corpus.Span{{Start: 0, End: 1, Label: "PER"}, {Start: 2, End: 4, Label: "LOC"}},
	}}}
}

// The list of all sequences gives every probability again, for ill-formed sequences and for segments too.
func TestProbabilitiesEqualSumsOverAllSequences(t *testing.T) {
	iob2 := Window(model.Quick)
	iob2.Scheme = corpus.IOB2
	segments := Window(model.Quick).With(model.SLL)
	segments.Output = SegmentsOutput
	localHistory := BeamTagger(model.Quick).With(model.WLL)
	localHistory.Scheme = corpus.IOB2
	for _, c := range []Config{Window(model.Quick), iob2, Window(model.Quick).With(model.SLL), segments, BeamTagger(model.Quick), localHistory} {
		m, _ := start(t, c, tiny())
		tagging := must(m.Explain(tiny().Train, 10_000))[0].Tagging
		if tagging.Method != exactMethod {
			t.Errorf("%s has the method %q", c.Name(), tagging.Method)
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
			t.Fatalf("%s: all sequences have the probability %v; %d spans", c.Name(), total, len(tagging.Spans))
		}
		for word, row := range tagging.Marginals {
			for tag, got := range row {
				if want := sum(func(tags []string) bool { return tags[word] == tagging.TagSet[tag] }); math.Abs(got-want) > 1e-9 {
					t.Errorf("%s: word %d, tag %d: got %v, want %v", c.Name(), word, tag, got, want)
				}
			}
		}
		for _, span := range tagging.Spans {
			want := sum(func(tags []string) bool {
				spans, _ := corpus.Spans(tags)
				return slices.Contains(spans, span.Span)
			})
			if math.Abs(span.Probability-want) > 1e-9 {
				t.Errorf("%s: got %+v, want %v", c.Name(), span, want)
			}
		}
		illegal := sum(func(tags []string) bool { _, dropped := c.Scheme.Strict(tags); return dropped > 0 })
		if (illegal > 0) != (c.Loss == model.WLL && c.Output == ChainOutput) {
			t.Errorf("%s gives ill-formed sequences the probability %v", c.Name(), illegal)
		}
	}
}

// A beam that is wide enough lists every sequence with its score, and owes nothing to the lattice.
func TestALatticeAgreesWithTheListOfAllSequences(t *testing.T) {
	sentences := []corpus.Sentence{{Words: strings.Fields("Mira left New York today too")}}
	for _, c := range []Config{BeamTagger(model.Quick), EncoderDecoder(model.Quick)} {
		c.Encoder, c.Hidden = WindowEncoder, 8
		m, _ := start(t, c, tiny())
		tagging, o := must(m.Explain(sentences, 1))[0].Tagging, m.output.(*searchOutput)
		b := nn.NewBatch(train.Pack([]int{6}, 1, nil)[0], nn.Examples(sentences), nil)
		o.stepper.feed(b)
		beam, lengths, err := o.beam(b, 10_000)
		must(0, err)
		z, own, third := 0.0, 0.0, make([]float64, len(m.tags))
		for _, h := range must(beam.Decode(lengths))[0].Best {
			p := math.Exp(h.Score)
			z, third[h.Actions[2]] = z+p, third[h.Actions[2]]+p
			if slices.Equal(names(m.tags, h.Actions), tagging.Tags) {
				own = p
			}
		}
		mass := 1.0
		if c.Output == DecoderOutput {
			if mass = tagging.BeamMass; tagging.Method != beamMethod || !(mass > 0.3 && mass < 0.99) {
				t.Errorf("the decoder has the method %q, and the mass %v", tagging.Method, mass)
			}
		}
		if math.Abs(tagging.Probability*z/own-1) > 1e-4 || tagging.Alternatives != nil {
			t.Errorf("%s: got %v, want %v", c.Name(), tagging.Probability, own/z)
		}
		for tag, p := range third { // What the lattice holds of a tag can only be too little, and by no more than it lacks.
			if lacking := p/z - mass*tagging.Marginals[2][tag]; lacking < -1e-5 || lacking > 1-mass+1e-5 {
				t.Errorf("%s: tag %d lacks %v, with the mass %v", c.Name(), tag, lacking, mass)
			}
		}
	}
}

func TestANameTellsOfChangedInputsAndNotOfSizes(t *testing.T) {
	c := Lample2016(model.Quick)
	c.Hidden, c.Vectors, c.Characters = 7, filepath.Join("some", "own.txt"), "none"
	if got := c.Name(); got != "lample2016 SLL (vectors=own.txt characters=none)" {
		t.Errorf("got %s", got)
	}
}

func TestLongSpansHaveExactProbabilities(t *testing.T) {
	o := &chainOutput{tags: corpus.IOB2.TagSet([]string{"X"})}
	space := chain.Space{Length: 4, Tags: 3}
	posterior := must(space.Posterior(make([]float64, space.Size())))
	// X[1,3) is read in: any, B, I, not I (3·2 ways) and O, I, I, not I (2 ways).
	if got := o.spanProbability(posterior, corpus.Span{Start: 1, End: 3, Label: "X"}); math.Abs(got-8.0/81) > 1e-12 {
		t.Errorf("got %v", got)
	}
}

func TestHugeScoresFallBackToLogSpace(t *testing.T) {
	_, learner := start(t, LinearCRF(model.Quick), tiny())
	weights := must(learner.Weights())
	rng := rand.New(rand.NewPCG(1, 1))
	for _, array := range weights {
		for i := range array.Values {
			array.Values[i] = float32(500 * rng.NormFloat64())
		}
	}
	must(0, learner.Restore(weights, nil))
	if value := must(learner.Step(learner.Batches(48, nil)[0], 0.1, rng)); !(value > 1000) || math.IsInf(value, 0) {
		t.Errorf("the loss is %v", value)
	}
}

func TestPlainTextGetsGuessedTagsAndPredicates(t *testing.T) {
	toy := must(data.Load(t.Context(), "toy", corpus.SRL, nil))
	m, _ := start(t, LinearCRF(model.Quick), toy)
	tags, right, predicates, found := 0, 0, 0, 0
	for _, gold := range toy.Dev {
		s := corpus.Sentence{Words: gold.Words}
		must(0, m.complete(&s))
		for i := range s.POS {
			if tags++; s.POS[i] == gold.POS[i] {
				right++
			}
		}
		for _, frame := range gold.Frames {
			if predicates++; slices.ContainsFunc(s.Frames, func(f corpus.Frame) bool { return f.Predicate == frame.Predicate }) {
				found++
			}
		}
	}
	if right < tags*93/100 || found < predicates*9/10 {
		t.Errorf("%d of %d tags and %d of %d predicates", right, tags, found, predicates)
	}
	must(0, m.complete(&corpus.Sentence{Words: []string{"Hi"}, POS: []string{"of another tag set"}, Frames: []corpus.Frame{}}))
	if notes := m.Notes(); len(notes) != 3 || !strings.HasSuffix(notes[0], ": 200") || !strings.HasSuffix(notes[1], ": 1") {
		t.Errorf("got %q", notes)
	}
}

func TestALabelThatTrainingLacksIsAMiss(t *testing.T) {
	c := LinearCRF(model.Quick)
	c.Epochs = 10
	m, learner := start(t, c, tiny())
	must(train.Loop{Schedule: c.Schedule}.Fit(t.Context(), learner))
	gold := tiny().Train
	gold[0].Entities[1].Label = "EVT"
	if scores := must(m.Score(gold)).Scores(); scores.Recall != 50 || slices.Contains(m.tags, "B-EVT") {
		t.Errorf("got %v", scores)
	}
	contrasts := must(Contrast(slices.Concat(tiny().Train, gold), 5, m))
	if len(contrasts) != 1 || contrasts[0].Lines[0].Spans[1].Label != "EVT" || contrasts[0].Lines[1].Spans[1].Label != "LOC" {
		t.Errorf("got %+v", contrasts)
	}
	moves := m.Transitions()
	at := func(from, to string) float64 {
		return moves.Scores[slices.Index(moves.TagSet, from)][slices.Index(moves.TagSet, to)]
	}
	if !(at("B-LOC", "E-LOC") > 0) || !math.IsInf(at("O", "E-LOC"), -1) {
		t.Errorf("got %v", moves)
	}
}

func TestSettingsThatCannotWorkAreRefused(t *testing.T) {
	foreign := filepath.Join(t.TempDir(), "vectors.txt")
	must(0, os.WriteFile(foreign, []byte("2 3\nowl 1 0 0\nelk 0 1 0\n"), 0o600))
	for settings, want := range map[string]string{
		"vectors=" + foreign:                 "none of the training words",
		"features=pos":                       "lacks them",
		"templates=wrod[0]":                  "is no template",
		"encoder=none":                       "needs templates",
		"beam=4":                             "no beam",
		"output=segments":                    "needs loss=sll",
		"output=segments loss=sll longest=1": "a span of 2",
		"clusters=many":                      "no number",
		"clusters=8":                         "no template reads",
		"templates=clusters clusters=8 text=" + file(t, "Dit is een zin .\nDit ook .\n"): "none of the training words",
		"encoder=none features=none templates=clusters":                                  "nothing scores",
		"linking=true": "needs output=segments",
		"stacked=true": "encoder=none",
	} {
		c := Window(model.Quick)
		for setting := range strings.FieldsSeq(settings) {
			key, value, _ := strings.Cut(setting, "=")
			must(0, model.Set(&c, result.Setting{Key: key, Value: value}))
		}
		if _, _, err := c.Start(t.Context(), tiny(), io.Discard); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", settings, err, want)
		}
	}
	c := Window(model.Quick)
	c.Features = model.List{"pos"}
	if _, _, err := c.Start(t.Context(), must(data.Load(t.Context(), "toy", corpus.POS, nil)), io.Discard); err == nil || !strings.Contains(err.Error(), "the very task") {
		t.Errorf("a POS tagger that reads POS tags: %v", err)
	}
}

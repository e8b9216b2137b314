package head

import (
	"math"

	"github.com/trellis/trellis/lib/corpus"
	"github.com/trellis/trellis/lib/guess"
	"github.com/trellis/trellis/lib/model"
	"github.com/trellis/trellis/lib/nn"
	"github.com/trellis/trellis/lib/result"
	"github.com/trellis/trellis/lib/transition"
)

type (
	prefix        = transition.Item[transition.Prefix]
	tagHypothesis = transition.Hypothesis[transition.Prefix]
)

// A tagSearch chooses tags from left to right, with scores that depend on those already chosen.
// It decodes with a beam, and takes its probabilities from a lattice.
type tagSearch struct {
	tagging
	system   *transition.Tagging
	stepper  *tagStepper
	width    int
	global   bool
	pretrain int // steps
}

func newTagSearch(b *model.Builder, o tagSearch) *tagSearch {
	var allowed transition.Allowed
	for _, from := range o.tags {
		var next []bool
		for _, to := range o.tags {
			next = append(next, o.task.Allows(from, to))
		}
		allowed.Start = append(allowed.Start, o.task.Allows("", from))
		allowed.Next = append(allowed.Next, next)
		allowed.End = append(allowed.End, o.task.Allows(from, ""))
	}
	var err error
	o.system, err = transition.NewTagging(o.tags, allowed)
	b.Check(err)
	guess.ForTagger(b)
	return &o
}

// beam runs the encoder, and gives the search over the batch's places.
func (o *tagSearch) beam(b *nn.Batch, width int) (transition.Beam[transition.Prefix], error) {
	score, err := o.stepper.start(b)
	return transition.Beam[transition.Prefix]{System: o.system, Scorer: score, Width: width, Local: !o.global}, err
}

func (o *tagSearch) Learn(step model.Step) (float64, error) {
	b := step.Batch
	o.stepper.feed(b)
	if !o.global || step.Adam.Steps() < o.pretrain {
		return o.stepper.learnLocally(step)
	}
	beam, err := o.beam(b, o.width)
	if err != nil {
		return 0, err
	}
	var gold [][]int
	for _, place := range b.Places {
		gold = append(gold, o.numbers[place.Example])
	}
	updates, err := beam.Likelihood(b.Lengths(), gold)
	if err != nil {
		return 0, err
	}
	return o.stepper.replay(step, updates)
}

// Decode widens the beam to k, if it is narrower.
func (o *tagSearch) Decode(b *nn.Batch, k int) ([]result.Analysis, error) {
	o.stepper.feed(b)
	beam, err := o.beam(b, max(o.width, k))
	if err != nil {
		return nil, err
	}
	score := beam.Scorer
	beam.Scorer = func(items []prefix, scores []float64) error {
		err := score(items, scores)
		for i, item := range items {
			o.task.Restrict(b.Examples[b.Places[item.Sentence].Example], item.Step, o.tags, scores[i*len(o.tags):])
		}
		return err
	}
	results, err := beam.Decode(b.Lengths())
	answers := make([]result.Analysis, len(results))
	for i, r := range results {
		answers[i].Tags = o.system.Tags(r.Best[0].State)
		if k == 0 {
			continue
		}
		found := r.Best[:min(k, len(r.Best))]
		l, err := o.lattice(beam.Scorer, i, found)
		if err != nil {
			return nil, err
		}
		o.explain(&answers[i].Tagging, l, found, k)
	}
	return answers, err
}

func (o *tagSearch) explain(t *result.Tagging, l lattice, found []tagHypothesis, k int) {
	marginals := l.marginals(len(o.tags))
	describeTags(t, o.tags, func(word, tag int) float64 { return marginals[word][tag] })
	// The search writes only well-formed sequences, in which a span ends unless an I follows.
	ends := func(next int) bool { return o.tags[next][0] != 'I' }
	t.Spans = probableSpans(o.task, t.Tags, func(span corpus.Span) float64 {
		return l.probability(span.Start, found[0].Actions[span.Start:span.End], ends)
	})
	mass := 1.0
	if l.pruned {
		t.Method = beamMethod
	}
	if l.pruned && !o.global {
		mass = min(math.Exp(l.logZ), 1)
		t.BeamMass = mass
	}
	for _, h := range found {
		t.Alternatives = append(t.Alternatives, result.TagSequence{Tags: o.system.Tags(h.State), Probability: mass * l.probability(0, h.Actions, nil)})
	}
	t.Probability = t.Alternatives[0].Probability
	if k == 1 {
		t.Alternatives = nil
	}
}

package tagger

import (
	"math"

	"github.com/trellis/trellis/lib/corpus"
	"github.com/trellis/trellis/lib/model"
	"github.com/trellis/trellis/lib/nn"
	"github.com/trellis/trellis/lib/result"
	"github.com/trellis/trellis/lib/transition"
)

// A searchOutput chooses tags from left to right, with scores that depend on those already chosen.
// It decodes with a beam, and takes its probabilities from a lattice.
type searchOutput struct {
	task    task
	tags    []string
	system  *transition.Tagging
	stepper *stepper
	width   int
	global  bool
	// pretrain is how many steps of a global run are local: from random weights, gold would fall off the beam at once.
	pretrain int
}

func (b builder) search() (*searchOutput, error) {
	var allowed transition.Allowed
	for _, from := range b.tags {
		var next []bool
		for _, to := range b.tags {
			next = append(next, b.task.allows(from, to))
		}
		allowed.Start, allowed.End = append(allowed.Start, b.task.allows("", from)), append(allowed.End, b.task.allows(from, ""))
		allowed.Next = append(allowed.Next, next)
	}
	system, err := transition.NewTagging(b.tags, allowed)
	return &searchOutput{b.task, b.tags, system, b.stepper(), b.Beam, b.Loss == model.SLL, b.Pretrain}, err
}

// beam runs the encoder, and gives the search over the batch's places with their lengths.
func (o *searchOutput) beam(b *nn.Batch, width int) (transition.Beam[transition.Prefix], []int, error) {
	scorer, err := o.stepper.start(b)
	var lengths []int
	for _, place := range b.Places {
		lengths = append(lengths, place.Length)
	}
	return transition.Beam[transition.Prefix]{System: o.system, Scorer: scorer, Width: width, Local: !o.global}, lengths, err
}

func (o *searchOutput) learn(adam *nn.Adam, b *nn.Batch, gold [][]int, rate float64) (float64, error) {
	o.stepper.feed(b)
	if !o.global || adam.Steps() < o.pretrain {
		return o.stepper.learnLocally(adam, b, gold, rate)
	}
	beam, lengths, err := o.beam(b, o.width)
	if err != nil {
		return 0, err
	}
	var actions [][]int
	for _, place := range b.Places {
		actions = append(actions, gold[place.Example])
	}
	updates, err := beam.Likelihood(lengths, actions)
	if err != nil {
		return 0, err
	}
	return o.stepper.replay(adam, b, updates, rate)
}

// decode widens the beam to k, if it is narrower.
func (o *searchOutput) decode(b *nn.Batch, k int) ([]result.Tagging, error) {
	o.stepper.feed(b)
	beam, lengths, err := o.beam(b, max(o.width, k))
	if err != nil {
		return nil, err
	}
	score := beam.Scorer
	beam.Scorer = func(items []transition.Item[transition.Prefix], scores []float64) error {
		err := score(items, scores)
		for i, item := range items {
			o.task.restrict(b.Examples[b.Places[item.Sentence].Example], item.Step, o.tags, scores[i*len(o.tags):])
		}
		return err
	}
	results, err := beam.Decode(lengths)
	taggings := make([]result.Tagging, len(results))
	for i, r := range results {
		if taggings[i].Tags = o.system.Tags(r.Best[0].State); k == 0 {
			continue
		}
		found := r.Best[:min(k, len(r.Best))]
		l, err := o.lattice(beam.Scorer, i, found)
		if err != nil {
			return nil, err
		}
		o.explain(&taggings[i], l, found, k)
	}
	return taggings, err
}

func (o *searchOutput) explain(t *result.Tagging, l lattice, found []hypothesis, k int) {
	marginals := l.marginals(len(o.tags))
	describe(t, o.tags, func(word, tag int) float64 { return marginals[word][tag] })
	// The search writes only well-formed sequences, in which a span ends unless an I follows.
	ends := func(next int) bool { return o.tags[next][0] != 'I' }
	t.Spans = o.task.probableSpans(t.Tags, func(span corpus.Span) float64 {
		return l.probability(span.Start, found[0].Actions[span.Start:span.End], ends)
	})
	mass := 1.0
	if l.pruned {
		if t.Method = beamMethod; !o.global {
			mass = min(math.Exp(l.logZ), 1)
			t.BeamMass = mass
		}
	}
	for _, h := range found {
		t.Alternatives = append(t.Alternatives, result.TagSequence{Tags: o.system.Tags(h.State), Probability: mass * l.probability(0, h.Actions, nil)})
	}
	if t.Probability = t.Alternatives[0].Probability; k == 1 {
		t.Alternatives = nil
	}
}

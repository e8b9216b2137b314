package head

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/trellis/trellis/lib/corpus"
	"github.com/trellis/trellis/lib/nn"
	"github.com/trellis/trellis/lib/structure"
	"github.com/trellis/trellis/lib/structure/chain"
	"github.com/trellis/trellis/lib/structure/semimarkov"
	"github.com/trellis/trellis/lib/task"
)

// This file is constrained decoding: the parts that an example's own annotation rules out score -Inf.
// Each method then shows the scores to the example's Watch.

// kept gives the test of the tags that agree with an example's annotation, or nil if none is to be kept.
func (t tagging) kept(e nn.Example) func(word, tag int) bool {
	if !e.Keep || !e.Has(t.task.Layer) {
		return nil
	}
	s := *e.Sentence
	if t.task.Layer == corpus.POS {
		s.ReadTagChoices(func(tag string) bool { return slices.Contains(t.tags, tag) })
	}
	return t.allowed(&s, t.task.Gold(s)[0])
}

func (o *chainOutput) constrain(e nn.Example, space chain.Space, scores []float64) error {
	allowed := o.kept(e)
	if allowed == nil {
		return e.Show(space, scores)
	}
	for word := range space.Length {
		for tag := range space.Tags {
			if !allowed(word, tag) {
				scores[space.Emission(word, tag)] = math.Inf(-1)
			}
		}
	}
	return showKept(e, space, scores, "a label that the model lacks, or tags that cannot follow one another")
}

func (o *segmentsOutput) constrain(e nn.Example, space semimarkov.Space, scores []float64) error {
	allowed := o.kept(e)
	if allowed == nil {
		return e.Show(space, scores)
	}
	o.forbid(space, scores, allowed)
	return showKept(e, space, scores, fmt.Sprintf("a label that the model lacks, or a span of over %d words", o.longest))
}

func (t trees) constrain(scores []float64) error {
	e := t.batch.Examples[t.place.Example]
	if !e.Keep || e.Heads == nil {
		return e.Show(t.treeSpace, scores)
	}
	task.ForbidHeads(e.Sentence, scores, t.Arc)
	return showKept(e, t.treeSpace, scores, "several roots, a cycle, or crossing arcs where the decoder is eisner")
}

// showKept first refuses annotation that leaves no structure, and names what it may have.
func showKept(e nn.Example, space structure.Space, scores []float64, causes string) error {
	if _, err := space.Best(scores); errors.Is(err, structure.ErrNoStructure) {
		return fmt.Errorf("%s %.40q: no answer keeps its annotation, which may have %s", e.Origin, fmt.Sprint(e.Words), causes)
	}
	return e.Show(space, scores)
}

// keepRelations puts back the relations that an example came with, where it came with the head too.
func keepRelations(e nn.Example, relations []string) {
	for word := 0; e.Keep && word < min(len(e.Heads), len(relations)); word++ {
		if e.Annotated(corpus.Dependency, word) && e.Heads[word] != task.UnknownHead {
			relations[word] = e.Relations[word]
		}
	}
}

package tagger

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"slices"

	"github.com/trellis/trellis/lib/corpus"
	"github.com/trellis/trellis/lib/feature"
	"github.com/trellis/trellis/lib/model/input"
	"github.com/trellis/trellis/lib/nn"
)

// material is what a new model's vocabularies and first weights are made of.
type material struct {
	input.Material
	gold [][]string // the tags of each example
}

func (c *Config) gather(ctx context.Context, t task, sentences []corpus.Sentence, log io.Writer) (m material, err error) {
	for i := range sentences {
		s := &sentences[i]
		if len(s.Words) == 0 {
			continue
		}
		if !s.Has(t.Task) {
			return m, fmt.Errorf("training sentence %d has no annotation for the task %s", i+1, t.Task)
		}
		for which, example := range t.examples(s) {
			m.Examples, m.gold = append(m.Examples, example), append(m.gold, t.gold(s, which, example))
		}
	}
	if len(m.Examples) == 0 {
		return m, fmt.Errorf("the training set has nothing to learn the task %s from", t.Task)
	}
	m.Material, err = c.Gather(ctx, m.Examples, log)
	return m, err
}

// fit adapts the settings to the material, and refuses those that need a layer that it lacks.
func (c Config) fit(t task, m *material) (Config, error) {
	if c.Output == SegmentsOutput {
		longest := longestSpan(m.gold)
		if !t.hasSpans() {
			return c, fmt.Errorf("output=segments needs a task with spans, not %s", t.Task)
		}
		if c.Longest = cmp.Or(c.Longest, longest); c.Longest < longest {
			return c, fmt.Errorf("longest=%d, but the training set has a span of %d words", c.Longest, longest)
		}
	}
	usable := func(layer corpus.Task) bool {
		return t.Task != layer && !slices.ContainsFunc(m.Examples, func(e nn.Example) bool { return !e.Has(layer) })
	}
	// The groups of templates are for use where they apply, so that one preset serves every task.
	c.Templates = slices.DeleteFunc(slices.Clone(c.Templates), func(group string) bool {
		if group == "pos" && !usable(corpus.POS) && t.Task != corpus.POS {
			m.Notes = append(m.Notes, "The templates of the group pos are left out, as the training set has no such tags.")
		}
		return group == "pos" && !usable(corpus.POS) || group == "focus" && t.Task != corpus.SRL
	})
	for _, layer := range []corpus.Task{corpus.POS, corpus.Chunk} {
		reads, err := c.reads(layer)
		switch {
		case err != nil:
			return c, err
		case reads && t.Task == layer:
			return c, fmt.Errorf("a feature or template reads %s, which is the very task: leave it out", layer)
		case reads && !usable(layer):
			return c, fmt.Errorf("a feature or template reads %s tags, and the training set lacks them", layer)
		}
	}
	return c, c.check()
}

// reads reports whether the model takes a layer of annotation as input.
func (c Config) reads(layer corpus.Task) (bool, error) {
	templates, err := feature.Parse(c.Templates)
	return slices.Contains(c.Features, string(layer)) ||
		slices.ContainsFunc(templates, func(t feature.Template) bool { return t.Uses(string(layer)) }), err
}

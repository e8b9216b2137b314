package tagger

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"path/filepath"
	"slices"

	"github.com/trellis/trellis/lib/corpus"
	"github.com/trellis/trellis/lib/feature"
	"github.com/trellis/trellis/lib/feature/phrase"
	"github.com/trellis/trellis/lib/model"
	"github.com/trellis/trellis/lib/model/input"
	"github.com/trellis/trellis/lib/model/lm"
	"github.com/trellis/trellis/lib/nn"
)

// material is what a new model's vocabularies and first weights are made of.
type material struct {
	input.Material
	gold [][]string // the tags of each example

	entries    []string     // of the gazetteer, if more than the feature of that name reads it
	unlabelled *phrase.Text // nil if nothing is learned from it
}

func (c *Config) gather(ctx context.Context, t task, sentences []corpus.Sentence, log io.Writer) (m material, err error) {
	for i := range sentences {
		s := &sentences[i]
		if len(s.Words) == 0 {
			continue
		}
		if !s.Has(t.Task) {
			return m, fmt.Errorf("training %s has no annotation for the task %s", model.Where(*s, i+1), t.Task)
		}
		for which, example := range t.examples(s) {
			m.Examples, m.gold = append(m.Examples, example), append(m.gold, t.gold(s, which, example))
		}
	}
	if len(m.Examples) == 0 {
		return m, fmt.Errorf("the training set has nothing to learn the task %s from", t.Task)
	}
	if m.Material, err = c.Gather(ctx, m.Examples, log); err != nil {
		return m, err
	}
	if c.readsNames() {
		if m.entries, err = c.Names(ctx, log); err != nil {
			return m, err
		}
	}
	if c.readsText() {
		err = m.readText(ctx, c.Text, log)
	}
	return m, err
}

// builtin is the setting for the catalogue's own gazetteers or text.
const builtin = "builtin"

func (c Config) readsNames() bool {
	return c.uses("gazetteer") || c.Linking || c.Infusion && c.PhraseVectors > 0
}

func (c Config) readsText() bool { return len(c.Clusters) > 0 || c.PhraseVectors > 0 }

// Files lists the files of vectors, names and text that training reads.
func (c Config) Files(ctx context.Context, log io.Writer) ([]string, error) {
	files, err := c.Words.Files(ctx, log)
	if c.readsNames() && c.Gazetteer != builtin {
		files = append(files, c.Gazetteer)
	}
	if c.readsText() && c.Text != builtin {
		files = append(files, c.Text)
	}
	return files, err
}

func (m *material) readText(ctx context.Context, source string, log io.Writer) (err error) {
	var text *corpus.Corpus
	if source == builtin {
		text, err = lm.Text(ctx, log)
	} else {
		text, err = lm.FromFiles(source, "", "", corpus.Options{})
	}
	if err != nil {
		return err
	}
	var sentences [][]string
	for _, s := range slices.Concat(text.Train, text.Dev) {
		sentences = append(sentences, s.Words)
	}
	m.unlabelled = phrase.Read(sentences)
	index, covered, tokens := phrase.NewIndex(m.unlabelled.Phrases), 0, 0
	for _, e := range m.Examples {
		for _, word := range e.Words {
			if tokens++; index.Word(word) != phrase.None {
				covered++
			}
		}
	}
	if covered == 0 {
		return fmt.Errorf("text=%s has none of the training words twice: is it too short, or of another language?", source)
	}
	m.Notes = append(m.Notes, fmt.Sprintf("Unlabelled text: %s, with %d words and phrases, covers %.1f%% of the training tokens.",
		filepath.Base(source), len(m.unlabelled.Phrases), 100*float64(covered)/float64(tokens)))
	return nil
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
		switch reads := c.reads(layer); {
		case reads && t.Task == layer:
			return c, fmt.Errorf("a feature or template reads %s, which is the very task: leave it out", layer)
		case reads && !usable(layer):
			return c, fmt.Errorf("a feature or template reads %s tags, and the training set lacks them", layer)
		}
	}
	return c, c.check()
}

// reads reports whether the model takes a layer of annotation as input.
func (c Config) reads(layer corpus.Task) bool {
	return slices.Contains(c.Features, string(layer)) || c.uses(string(layer))
}

// uses reports whether a template reads an attribute.
func (c Config) uses(attribute string) bool {
	templates, _ := feature.Parse(c.Templates, ownAttributes...) // check reports a mistake in them.
	return slices.ContainsFunc(templates, func(t feature.Template) bool { return t.Uses(attribute) })
}

package tagger

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/trellis/trellis/data"
	"github.com/trellis/trellis/lib/corpus"
	"github.com/trellis/trellis/lib/feature"
	"github.com/trellis/trellis/lib/nn"
)

// material is what a new model's vocabularies and first weights are made of.
type material struct {
	examples []nn.Example
	gold     [][]string
	vectors  *corpus.Vectors
	names    []string // the gazetteer's entries
	notes    []string
}

// keptVectors is how many pretrained vectors, from the top of their file, a model keeps for words that it never trained on.
const keptVectors = 100_000

// Files lists the files of vectors and names that training reads, and fetches those of the catalogue.
func (c Config) Files(ctx context.Context, log io.Writer) ([]string, error) {
	var files []string
	if c.hasVectors() {
		path, err := c.vectorsFile(ctx, log)
		if err != nil {
			return nil, err
		}
		files = append(files, path)
	}
	if slices.Contains(c.Features, "gazetteer") && c.Gazetteer != builtinGazetteer {
		files = append(files, c.Gazetteer)
	}
	return files, nil
}

func (c Config) vectorsFile(ctx context.Context, log io.Writer) (string, error) {
	if strings.EqualFold(c.Vectors, "glove") {
		return data.Vectors(ctx, "glove", log)
	}
	return c.Vectors, nil
}

func (c Config) gather(ctx context.Context, t task, sentences []corpus.Sentence, log io.Writer) (material, error) {
	var m material
	for i := range sentences {
		s := &sentences[i]
		if len(s.Words) == 0 {
			continue
		}
		if !s.Has(t.Task) {
			return m, fmt.Errorf("training sentence %d has no annotation for the task %s", i+1, t.Task)
		}
		for which, example := range t.examples(s) {
			m.examples, m.gold = append(m.examples, example), append(m.gold, t.gold(s, which, example))
		}
	}
	if len(m.examples) == 0 {
		return m, fmt.Errorf("the training set has nothing to learn the task %s from", t.Task)
	}
	if c.hasVectors() {
		path, err := c.vectorsFile(ctx, log)
		if err != nil {
			return m, err
		}
		if err := m.readVectors(path); err != nil {
			return m, err
		}
	}
	var err error
	if slices.Contains(c.Features, "gazetteer") {
		m.names, err = c.readNames(ctx, log)
	}
	return m, err
}

const builtinGazetteer = "builtin"

func (c Config) readNames(ctx context.Context, log io.Writer) ([]string, error) {
	if c.Gazetteer != builtinGazetteer {
		return corpus.ReadNames(c.Gazetteer)
	}
	lists, err := data.Gazetteers(ctx, log)
	var names []string
	for _, list := range lists {
		for _, entry := range list.Entries {
			names = append(names, list.Class+"\t"+strings.Join(entry, " "))
		}
	}
	return names, err
}

// readVectors keeps the vectors of the training words and of the file's first words, under their normal forms.
func (m *material) readVectors(path string) error {
	counts, tokens := map[string]int{}, 0
	for _, example := range m.examples {
		for _, word := range example.Words {
			counts[feature.Normal(word)]++
			tokens++
		}
	}
	seen := 0
	vectors, err := corpus.ReadVectors(path, func(word string) bool {
		seen++
		return seen <= keptVectors || counts[feature.Normal(word)] > 0
	})
	if err != nil {
		return err
	}
	covered := 0
	for i, word := range vectors.Words {
		vectors.Words[i] = feature.Normal(word)
		covered += counts[vectors.Words[i]]
		delete(counts, vectors.Words[i])
	}
	if covered == 0 {
		return fmt.Errorf("%s has a vector for none of the training words: is it of another language?", path)
	}
	m.vectors = vectors
	m.notes = append(m.notes, fmt.Sprintf("Vectors: %s, %d of size %d, cover %.1f%% of the training tokens.",
		filepath.Base(path), len(vectors.Words), vectors.Dim, 100*float64(covered)/float64(tokens)))
	return nil
}

// fit adapts the settings to the material, and refuses those that need a layer that it lacks.
func (c Config) fit(t task, m *material) (Config, error) {
	if m.vectors != nil {
		c.Embedding = m.vectors.Dim
	}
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
		return t.Task != layer && !slices.ContainsFunc(m.examples, func(e nn.Example) bool { return !e.Has(layer) })
	}
	// The groups of templates are for use where they apply, so that one preset serves every task.
	c.Templates = slices.DeleteFunc(slices.Clone(c.Templates), func(group string) bool {
		if group == "pos" && !usable(corpus.POS) && t.Task != corpus.POS {
			m.notes = append(m.notes, "The templates of the group pos are left out, as the training set has no such tags.")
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

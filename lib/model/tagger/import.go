package tagger

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/trellis/trellis/lib/corpus"
	"github.com/trellis/trellis/lib/model"
	"github.com/trellis/trellis/lib/task"
	"github.com/trellis/trellis/lib/train"
	"github.com/trellis/trellis/lib/transformer"
)

// Import makes a model of a checkpoint that classifies tokens, such as dslim/bert-base-NER: bert-crf under WLL, with
// the checkpoint's own last layer. The layer is NER, Chunk or POS. Unless constrained, each word takes its best tag.
func Import(ctx context.Context, name string, layer corpus.Task, constrained bool, log io.Writer) (*model.Model, error) {
	checkpoint, err := transformer.Fetch(ctx, name, log)
	if err != nil {
		return nil, err
	}
	weights, biases, err := checkpoint.Classifier()
	if err != nil {
		return nil, err
	}
	labels := make([]string, len(biases))
	for i := range labels {
		labels[i] = checkpoint.Config.Labels[i]
	}
	sample, scheme, err := sampleOf(labels, layer)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	recipe := BERTCRF(model.Standard).With(model.WLL).Using("pretrained="+name, fmt.Sprint("scheme=", scheme), fmt.Sprint("constrained=", constrained))
	m, _, err := recipe.Start(ctx, sample, log)
	if err != nil {
		return nil, err
	}
	state, err := m.State()
	if err != nil {
		return nil, err
	}
	setEmissions(state, labels, weights, biases)
	m.Run.Name = name
	m.Run.Corpus = "its authors' data"
	m.Run.Notes = append(m.Run.Notes, "It was imported, and not trained here.")
	return recipe.Reopen(m.Run, state)
}

// sampleOf makes a corpus with a word for each label, from which a chain takes its tag set.
func sampleOf(labels []string, layer corpus.Task) (*corpus.Corpus, corpus.Scheme, error) {
	sample := &corpus.Corpus{Task: layer}
	scheme := corpus.IOB2
	for _, label := range labels {
		s := corpus.Sentence{Words: []string{"word"}}
		spans := []corpus.Span{{End: 1, Label: task.LabelOf(label)}}
		prefix, _, _ := strings.Cut(label, "-")
		switch {
		case layer == corpus.POS:
			s.POS = []string{label}
		case layer != corpus.NER && layer != corpus.Chunk:
			return nil, scheme, fmt.Errorf("only the tasks ner, chunk and pos can be imported, and not %s", layer)
		case label == "O":
			continue
		case !slices.Contains([]string{"B", "I", "E", "S"}, prefix) || spans[0].Label == "":
			return nil, scheme, fmt.Errorf("its label %q is not a tag of IOB2 or IOBES: for plain tags, give --task pos", label)
		case layer == corpus.NER:
			s.Entities = spans
		default:
			s.Chunks = spans
		}
		if prefix == "E" || prefix == "S" {
			scheme = corpus.IOBES
		}
		sample.Train = append(sample.Train, s)
	}
	return sample, scheme, nil
}

// absentScore is that of a tag which the scheme has and the checkpoint lacks. It is finite, so a legal sequence exists.
const absentScore = -1e4

// setEmissions puts a classifier's rows, one for each label, in the columns of the chain's linear layer.
func setEmissions(state train.State, labels []string, weights, biases []float32) {
	array := func(name string) []float32 {
		return state.Arrays[slices.IndexFunc(state.Arrays, func(a train.Array) bool { return a.Name == name })].Values
	}
	tags := state.Vocabularies[slices.IndexFunc(state.Vocabularies, func(v train.Vocabulary) bool { return v.Name == "tags" })].Symbols
	w := array("emissions.w")
	b := array("emissions.b")
	clear(w)
	size := len(weights) / len(labels)
	for column, tag := range tags {
		row := slices.Index(labels, tag)
		if row < 0 {
			b[column] = absentScore
			continue
		}
		b[column] = biases[row]
		for i, weight := range weights[row*size:][:size] {
			w[i*len(tags)+column] = weight
		}
	}
}

package model

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"reflect"
	"slices"

	"github.com/trellis/trellis/lib/corpus"
	"github.com/trellis/trellis/lib/nn"
	"github.com/trellis/trellis/lib/task"
	"github.com/trellis/trellis/lib/train"
)

// A Builder is what a part builds itself with: the network that holds its weights, and the corpus that it is for.
// The same code builds a new model and reopens a saved one, which has no Corpus and no Examples.
type Builder struct {
	*nn.Network
	Context context.Context
	Log     io.Writer
	Recipe  Recipe
	Layer   corpus.Task    // the annotation that is learned
	Corpus  *corpus.Corpus // nil for a saved model
	Sketch  bool           // the model is only to be measured, so slow work and downloads are left out

	// The head sets these before it builds the encoder.
	Examples []nn.Example      // for training, with the tags that the model reads
	Gold     []corpus.Sentence // the training sentences with their own tags, where those differ
	TagSets  []TagSet          // the layers of tags that an annotator gives every sentence

	// ShortSighted says that the encoder being built sees only a few words around each one. A word must then be told
	// how far it is from the example's Focus.
	ShortSighted bool

	model   *Model
	current *node // the part being built
	counted int   // the weights that have been credited to parts
	checks  []func() error
	dev     func() ([]nn.Example, error)
}

// A TagSet is one layer of tags, such as the parts of speech.
type TagSet struct {
	Name string
	Of   nn.Symbols
}

// A refusal is the error of a part that cannot be built. It travels by panic, as GoMLX's errors do.
type refusal struct{ error }

// Refuse ends the building with an error. It does not return.
func (b *Builder) Refuse(format string, arguments ...any) { b.Check(fmt.Errorf(format, arguments...)) }

// Check ends the building if there is an error.
func (b *Builder) Check(err error) {
	if err != nil {
		panic(refusal{err})
	}
}

// Note adds a sentence to the record of a new model's run.
func (b *Builder) Note(notes ...string) { b.model.Run.Notes = append(b.model.Run.Notes, notes...) }

// Learn sets the model's task, and makes Examples of the training sentences.
func (b *Builder) Learn(t task.Task, training []corpus.Sentence) {
	b.model.task = t
	for i := range training {
		if len(training[i].Words) == 0 {
			continue
		}
		if err := b.model.checkLength(training[i]); err != nil {
			b.Refuse("training %s: %w", task.Locate(training[i], i), err)
		}
		b.Examples = append(b.Examples, t.Examples(&training[i])...)
	}
	if b.Corpus != nil && len(b.Examples) == 0 {
		b.Refuse("the training set has nothing to learn the task %s from", b.Layer)
	}
}

// Training is the corpus's training sentences, each of which has the layer that is learned. A saved model has none.
func (b *Builder) Training() []corpus.Sentence {
	if b.Corpus == nil {
		return nil
	}
	for i, s := range b.Corpus.Train {
		if len(s.Words) > 0 && !s.Has(b.Layer) {
			b.Refuse("training %s has no annotation for the task %s", task.Locate(s, i), b.Layer)
		}
	}
	return b.Corpus.Train
}

// Dev gives the examples of the dev set, the very ones that each evaluation decodes. Call it after Annotate.
func (b *Builder) Dev() []nn.Example {
	examples, err := b.dev()
	b.Check(err)
	return examples
}

// Limit makes the model refuse sentences of more words than that, with advice on what to do.
func (b *Builder) Limit(words int, advice string) {
	b.model.longest = words
	b.model.advice = advice
}

// WithoutProbabilities says that the model's scores define none, so that it gives none.
func (b *Builder) WithoutProbabilities() { b.model.unnormalised = true }

// Annotate runs an annotator on every sentence that the model is given.
func (b *Builder) Annotate(a Annotator) { b.model.annotators = append(b.model.annotators, a) }

// Require says that a part reads a layer of annotation, which the training set must then have.
func (b *Builder) Require(layer corpus.Task) {
	switch {
	case layer == b.Layer:
		b.Refuse("a feature or template reads %s, which is the very task: leave it out", layer)
	case !b.Has(layer):
		b.Refuse("a feature or template reads %s tags, and the training set lacks them", layer)
	}
	b.model.required = append(b.model.required, layer)
}

// Requires reports whether a part that has been built reads that layer.
func (b *Builder) Requires(layer corpus.Task) bool { return slices.Contains(b.model.required, layer) }

// Has reports whether every training example has a layer.
func (b *Builder) Has(layer corpus.Task) bool {
	return !slices.ContainsFunc(b.Examples, func(e nn.Example) bool { return !e.Has(layer) })
}

// TrustsTags says that the model reads a sentence's own parts of speech, and guesses only those that it lacks.
// Such a model is also scored as plain text would find it.
func (b *Builder) TrustsTags() { b.model.trustsTags = true }

// Fit records the value that a setting of the part being built has taken from the corpus, for the saved model.
func (b *Builder) Fit(key, value string) {
	setting := b.current.find(key)
	if setting == nil {
		b.Refuse("the part %s has no setting %q to fit", b.current.path(), key)
	}
	b.Check(setting.assign(value))
}

// Enter says that what is declared next belongs to a part that the recipe holds, until leave is called.
// That gives the weights their group, and their place in the model's tree. A part may be entered again.
func (b *Builder) Enter(part Part) (leave func()) {
	outer := b.current
	b.moveTo(cmp.Or(outer.holding(part, false), outer.root().holding(part, false), outer.holding(part, true), outer))
	b.current.built = true
	return func() { b.moveTo(outer) }
}

// holding finds a node with that part, among those that have been built or those that have not.
func (n *node) holding(part Part, built bool) *node {
	for other := range n.all() {
		if own, ok := partAs[Part](other); ok && other.built == built && reflect.DeepEqual(own, part) {
			return other
		}
	}
	return nil
}

func (b *Builder) moveTo(n *node) {
	b.current.weights += b.Size() - b.counted
	b.counted = b.Size()
	b.current = n
	b.Group = b.Recipe.groupOf(n)
}

// Encoder builds an encoder that the recipe holds.
func (b *Builder) Encoder(part Encoder) nn.Encoder {
	if part == nil {
		b.Refuse("the head %s needs an encoder: set one, such as encoder=bilstm", b.current.root().find("head").text())
	}
	defer b.Enter(part)()
	name := b.partName()
	built := guarded{part.Build(b), name}
	b.current.size = built.Size()
	if b.Corpus != nil && !b.Sketch && !isOurs(part) {
		b.checks = append(b.checks, func() error { return b.checkAlone(built) })
	}
	return built
}

func (b *Builder) partName() string {
	return fmt.Sprintf("the part %s (%s)", b.current.text(), b.current.path())
}

// checkAlone tries an encoder on the first batch. Trellis's own encoders pass the same check in its tests.
func (b *Builder) checkAlone(encoder guarded) error {
	grid := train.Pack(nn.Lengths(b.Examples), b.Recipe.Batch, nil)
	usual := slices.MinFunc(grid, func(a, b train.Grid) int { return a.Steps - b.Steps })
	err := nn.CheckAlone(b.Network, encoder, usual, b.Examples)
	if errors.Is(err, nn.ErrMixesSentences) {
		return fmt.Errorf("%s: %w. A lane holds several sentences: mask attention with p.SameSentence(), and read other words by p.Neighbour or p.Recur", encoder.name, err)
	}
	return err
}

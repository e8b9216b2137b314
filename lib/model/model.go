// Package model is what the families of models share: how a model is described, trained and asked.
//
// A Recipe is a typed value that picks a model's parts and their sizes. A preset, such as tagger.BiLSTM, is a function
// from a Profile to a Recipe. Package store trains recipes and reopens their models.
package model

import (
	"context"
	"fmt"
	"io"

	"github.com/trellis/trellis/lib/corpus"
	"github.com/trellis/trellis/lib/metric"
	"github.com/trellis/trellis/lib/result"
	"github.com/trellis/trellis/lib/train"
)

// A Profile is how much time a run may take. It counts steps, not seconds, so that a seed repeats.
type Profile string

// The profiles.
const (
	Quick    Profile = "quick"    // a lesson's run: under a minute on two cores
	Standard Profile = "standard" // what the recorded tables use: some minutes
	Paper    Profile = "paper"    // the published sizes, for a GPU
)

// ParseProfile returns the profile of that name.
func ParseProfile(name string) (Profile, error) {
	if p := Profile(name); p == Quick || p == Standard || p == Paper {
		return p, nil
	}
	return "", fmt.Errorf("there is no profile %q: use quick, standard or paper", name)
}

// Pick is the one of three values that belongs to the profile.
func Pick[T any](p Profile, quick, standard, paper T) T {
	switch p {
	case Quick:
		return quick
	case Paper:
		return paper
	default:
		return standard
	}
}

// Base is the part of a recipe that every family has.
type Base struct {
	Preset  string
	Profile Profile
	Seed    uint64
	train.Schedule
}

// Basics gives b, so that a struct that embeds it has that method of Recipe.
func (b Base) Basics() Base { return b }

// SetSeed sets Seed, in a recipe of any family.
func (b *Base) SetSeed(seed uint64) { b.Seed = seed }

// A Recipe describes a model of type M, and how to train it.
type Recipe[M Model] interface {
	Basics() Base
	// Name tells the model from others in a legend.
	Name() string
	// Settings lists every choice but the seed.
	Settings() []result.Setting
	// Files lists the files other than the corpus that training reads, and fetches them if need be.
	Files(ctx context.Context, log io.Writer) ([]string, error)
	// Start makes an untrained model, and the learner that trains it. The model's Record has notes on its data.
	Start(ctx context.Context, c *corpus.Corpus, log io.Writer) (M, train.Learner, error)
	// Reopen makes a model of what an earlier one saved.
	Reopen(run result.Run, state train.State) (M, error)
}

// A Model predicts one task. Both ways of asking give one answer for each sentence, in order,
// which does not depend on the other sentences.
type Model interface {
	// Predict returns copies of the sentences, with the task's layer predicted.
	Predict(sentences []corpus.Sentence) ([]corpus.Sentence, error)
	// Explain adds probabilities, and the k best answers if k > 1.
	Explain(sentences []corpus.Sentence, k int) ([]result.Analysis, error)
	// Notes tell what a user should know of the sentences given so far, such as input that had to be guessed.
	Notes() []string
	// Score compares the model's answers with the sentences' own annotation.
	Score(gold []corpus.Sentence) (metric.Tally, error)
	// Record is the run that made the model.
	Record() *result.Run
	// State is all that Recipe.Reopen needs besides that run.
	State() (train.State, error)
}

// An Exporter is a model that makes a file for other programs, which is saved beside it.
type Exporter interface {
	// Export gives the file's name, and the function that writes it.
	Export() (name string, write func(w io.Writer) error)
}

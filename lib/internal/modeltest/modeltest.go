// Package modeltest holds what the tests of the engine, the parts and the presets share.
package modeltest

import (
	"context"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/trellis/trellis/data"
	"github.com/trellis/trellis/lib/corpus"
	"github.com/trellis/trellis/lib/model"
	"github.com/trellis/trellis/lib/train"
)

// Must gives the value, or panics with the error.
func Must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// Sized is the recipe with those of the sizes that it has, and then with all the settings. Both are separated by spaces.
func Sized(r model.Recipe, sizes, settings string) model.Recipe {
	own := strings.Fields(settings)
	_ = r.Adopt(Must(model.ParseSettings(own...))...) // so that the sizes reach any new part; Using reports a mistake
	Must(0, r.Adopt(Must(model.ParseSettings(strings.Fields(sizes)...))...))
	return r.Using(own...)
}

// Tiny is Sized with the smallest layers, and no dropout.
func Tiny(r model.Recipe, settings string) model.Recipe {
	const sizes = "hidden=4 state=4 embedding=4 tag-embedding=4 label-size=4 spelling=4 batch=48 rare=0 dropout=0 input-dropout=0 sparse-dropout=0"
	return Sized(r, sizes, settings)
}

// A Trial is a model with the learner that trains it.
type Trial struct {
	*model.Model
	Learner train.Learner
	Recipe  model.Recipe
}

// Start makes an untrained model.
func Start(t *testing.T, r model.Recipe, c *corpus.Corpus) Trial {
	t.Helper()
	return start(t.Context(), t, r, c)
}

func start(ctx context.Context, t *testing.T, r model.Recipe, c *corpus.Corpus) Trial {
	t.Helper()
	m, learner, err := r.Start(ctx, c, io.Discard)
	if err != nil {
		t.Fatalf("%s: %v", r.Name(), err)
	}
	return Trial{m, learner, r.Complete()}
}

// Fit trains the model by its recipe's schedule.
func (m Trial) Fit(t *testing.T) Trial {
	t.Helper()
	if _, err := (train.Loop{Schedule: m.Recipe.Schedule, Seed: m.Recipe.Seed}).Fit(t.Context(), m.Learner); err != nil {
		t.Fatalf("%s: %v", m.Recipe.Name(), err)
	}
	return m
}

// Reopened is the model as it would be after saving.
func (m Trial) Reopened() *model.Model {
	return Must(Must(model.RecipeOf(m.Run)).Reopen(m.Run, Must(m.State())))
}

// Refused tests that the recipe makes no model of the corpus, and that the error has the wanted words.
func Refused(t *testing.T, r model.Recipe, c *corpus.Corpus, want string) {
	t.Helper()
	if _, _, err := r.Start(t.Context(), c, io.Discard); err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("%s %v: got %v, want %q", r.Preset, r.Asked(), err, want)
	}
}

// Toy is the toy corpus, with that many training sentences and a few for dev and test.
func Toy(t *testing.T, layer corpus.Task, sentences int) *corpus.Corpus {
	c := Must(data.Load(t.Context(), "toy", layer, nil))
	c.Train = c.Train[:sentences]
	c.Dev = c.Dev[:min(sentences, 50)]
	c.Test = c.Test[:100]
	return c
}

// File writes a temporary file, and gives its path.
func File(t *testing.T, name, content string) string {
	path := filepath.Join(t.TempDir(), name)
	Must(0, os.WriteFile(path, []byte(content), 0o600))
	return path
}

// Package preset lists the presets of every family by name, for the command line and for saved models.
// Go code calls a preset directly instead, as in tagger.BiLSTM(model.Quick).
package preset

import (
	"context"
	"fmt"
	"io"
	"strings"

	"github.com/trellis/trellis/lib/corpus"
	"github.com/trellis/trellis/lib/model"
	"github.com/trellis/trellis/lib/result"
	"github.com/trellis/trellis/lib/train"
)

// A Recipe is a recipe of any family.
type Recipe = model.Recipe[model.Model]

// A Preset is a named recipe.
type Preset struct {
	Name     string          `json:"name"`
	Family   string          `json:"family"`
	Task     corpus.Task     `json:"task,omitzero"` // the only one that it learns; empty if it takes its corpus's
	Summary  string          `json:"summary"`
	Settings []model.Setting `json:"settings"` // at the standard profile

	recipe func(profile model.Profile, seed uint64, settings []result.Setting) (Recipe, error)
}

// Find returns the preset of that name, or an error that lists the names.
func Find(name string) (Preset, error) {
	var names []string
	for _, p := range List() {
		if p.Name == name {
			return p, nil
		}
		names = append(names, p.Name)
	}
	return Preset{}, fmt.Errorf("there is no preset %q; the presets are %s", name, strings.Join(names, ", "))
}

// Recipe is the preset at a profile, with a seed and with settings such as "loss=sll".
func (p Preset) Recipe(profile model.Profile, seed uint64, settings ...string) (Recipe, error) {
	var parsed []result.Setting
	for _, setting := range settings {
		key, value, found := strings.Cut(setting, "=")
		if !found {
			return nil, fmt.Errorf("the setting %q has no value: write key=value", setting)
		}
		parsed = append(parsed, result.Setting{Key: strings.TrimSpace(key), Value: strings.TrimSpace(value)})
	}
	return p.recipe(profile, seed, parsed)
}

// seeded is a pointer to a recipe that embeds model.Base.
type seeded[R any] interface {
	*R
	SetSeed(seed uint64)
}

var familyTasks = map[string]corpus.Task{"depparser": corpus.Dependency, "conparser": corpus.Constituency}

func define[M model.Model, R model.Recipe[M], P seeded[R]](family string, at func(model.Profile) R, summary string) Preset {
	standard := at(model.Standard)
	return Preset{
		Name: standard.Basics().Preset, Family: family, Task: familyTasks[family], Summary: summary, Settings: model.Describe(standard),
		recipe: func(profile model.Profile, seed uint64, settings []result.Setting) (Recipe, error) {
			recipe := at(profile)
			P(&recipe).SetSeed(seed)
			err := model.Set(&recipe, settings...)
			return general[M]{recipe}, err
		},
	}
}

// general hides the type of a recipe's model.
type general[M model.Model] struct{ model.Recipe[M] }

func (g general[M]) Start(ctx context.Context, c *corpus.Corpus, log io.Writer) (model.Model, train.Learner, error) {
	return g.Recipe.Start(ctx, c, log)
}

func (g general[M]) Reopen(run result.Run, state train.State) (model.Model, error) {
	return g.Recipe.Reopen(run, state)
}

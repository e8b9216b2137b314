// Package preset lists the presets by name, for the command line and for sweeps: Trellis's own, and any that
// model.RegisterPreset has added. Go code calls a preset directly instead, as in tagger.BiLSTM(model.Quick).
package preset

import (
	"fmt"
	"slices"
	"strings"

	"github.com/trellis/trellis/lib/corpus"
	"github.com/trellis/trellis/lib/model"
	_ "github.com/trellis/trellis/lib/model/conparser"
	_ "github.com/trellis/trellis/lib/model/depparser"
	_ "github.com/trellis/trellis/lib/model/lm"
	_ "github.com/trellis/trellis/lib/model/tagger"
)

// A Preset is a named recipe.
type Preset struct {
	Name     string          `json:"name"`
	Family   string          `json:"family"`
	Task     corpus.Task     `json:"task,omitzero"` // the only one that it learns; empty if it takes its corpus's
	Summary  string          `json:"summary"`
	Settings []model.Setting `json:"settings"` // at the standard profile

	at func(model.Profile) model.Recipe
}

// families are Trellis's own, in the order of the lessons.
var families = []string{"tagger", "lm", "depparser", "conparser"}

// List gives every preset, in the order of the lessons, and then the user's.
func List() (all []Preset) {
	for _, p := range inOrder() {
		all = append(all, describe(p))
	}
	return all
}

func inOrder() []model.Preset {
	rank := func(p model.Preset) int { return slices.Index(append(families, p.Family), p.Family) }
	return slices.SortedStableFunc(slices.Values(model.Presets()), func(a, b model.Preset) int { return rank(a) - rank(b) })
}

func describe(p model.Preset) Preset {
	standard := p.At(model.Standard)
	return Preset{Name: standard.Preset, Family: p.Family, Task: standard.Layer(), Summary: p.Summary, Settings: standard.Describe(), at: p.At}
}

// Find returns the preset of that name, or an error that lists the names.
func Find(name string) (Preset, error) {
	var names []string
	for _, p := range inOrder() {
		if p.Name() == name {
			return describe(p), nil
		}
		names = append(names, p.Name())
	}
	return Preset{}, fmt.Errorf("there is no preset %q; the presets are %s", name, strings.Join(names, ", "))
}

// Recipe is the preset at a profile, with a seed and with settings such as "loss=sll".
// If those have a mistake, the recipe holds that error too.
func (p Preset) Recipe(profile model.Profile, seed uint64, settings ...string) (model.Recipe, error) {
	recipe := p.at(profile)
	recipe.Profile = profile
	recipe.Seed = seed
	recipe = recipe.Using(settings...)
	return recipe, recipe.Err()
}

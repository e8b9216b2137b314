package store

import (
	_ "embed"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/trellis/trellis/lib/model"
	"github.com/trellis/trellis/lib/preset"
	"github.com/trellis/trellis/lib/result"
)

// This file opens what format 1 saved. That release had no tree of parts: each family of models had one flat list of
// settings, of which a model read some.

// version1Presets lists the settings of each preset of format 1: all of them at the standard profile, and then
// those that differ at the other two. It must never change.
//
//go:embed version1.tsv
var version1Presets string

// version1Settings are the flat settings of a run, by key.
type version1Settings map[string]string

// version1Defaults is empty for a preset that format 1 lacked.
func version1Defaults(name string, profile model.Profile) version1Settings {
	settings := version1Settings{}
	for row := range strings.Lines(version1Presets) {
		cells := strings.Split(row, "\t")
		if cells[0] != name || cells[1] != string(model.Standard) && cells[1] != string(profile) {
			continue
		}
		for setting := range strings.FieldsSeq(cells[2]) {
			key, value, _ := strings.Cut(setting, "=")
			settings[key] = value
		}
	}
	return settings
}

// recipeOfVersion1 gives the recipe of a saved model.
func recipeOfVersion1(run result.Run) (model.Recipe, error) {
	settings := version1Settings{}
	for _, setting := range run.Settings {
		settings[setting.Key] = setting.Value
	}
	return settings.recipe(run.Preset, model.Profile(run.Profile), run.Seed)
}

// recipe gives today's preset all the settings. Most have kept their names and meanings.
func (v version1Settings) recipe(name string, profile model.Profile, seed uint64) (model.Recipe, error) {
	p, err := preset.Find(name)
	if err != nil {
		return model.Recipe{}, err
	}
	recipe, err := p.Recipe(profile, seed)
	if err != nil {
		return recipe, err
	}
	v = maps.Clone(v)
	for _, key := range []string{"embedding", "gazetteer", "text"} { // These could be empty where they were not read.
		if slices.Contains([]string{"", "0", "none"}, v[key]) {
			delete(v, key)
		}
	}
	switch {
	case p.Family == "depparser" && v["system"] != "graph" && v["scorer"] == "feedforward" && v["encoder"] == "none":
		v["top"] = v["hidden"] // The encoder's sizes were the scorer's.
		v["depth"] = v["layers"]
	case p.Family == "depparser":
		v["depth"] = "1"
	case p.Family == "conparser" && v["output"] != "spans":
		v["boundaries"] = strconv.FormatBool(v["encoder"] == "window") // That window was part of the scorer.
		if v["encoder"] == "window" || v["dense"] != "true" {
			v["encoder"] = "none"
		}
	}
	var settings []result.Setting
	for _, key := range slices.Sorted(maps.Keys(v)) {
		settings = append(settings, result.Setting{Key: key, Value: v[key]})
	}
	return recipe, recipe.Adopt(settings...)
}

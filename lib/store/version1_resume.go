package store

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/trellis/trellis/lib/corpus"
	"github.com/trellis/trellis/lib/model"
	"github.com/trellis/trellis/lib/preset"
	"github.com/trellis/trellis/lib/result"
	"github.com/trellis/trellis/lib/train"
)

// This file lets the command that began a run in format 1 go on with it. A checkpoint of that format holds only a hash
// of its settings and data, so these are worked out as that release would have, and the hash says whether they are right.

// version1Command gives the settings that format 1 made of what was asked of a recipe: by Set, or in its schedule.
func version1Command(recipe model.Recipe) version1Settings {
	settings := version1Defaults(recipe.Preset, recipe.Profile)
	p, err := preset.Find(recipe.Preset)
	if err != nil {
		return settings
	}
	usual, _ := p.Recipe(recipe.Profile, recipe.Seed) // With no settings it cannot fail.
	for _, s := range recipe.Settings() {
		if slices.Contains([]string{"epochs", "steps", "batch", "rate", "patience"}, s.Key) && !slices.Contains(usual.Settings(), s) {
			settings[s.Key] = s.Value
		}
	}
	for _, s := range recipe.Asked() {
		settings[s.Key] = version1Spelling(s, settings[s.Key])
	}
	return settings
}

// version1Spelling writes a value as format 1 did. usual is another value of the same setting.
func version1Spelling(s result.Setting, usual string) string {
	number, notNumber := strconv.ParseFloat(s.Value, 64)
	truth, notTruth := strconv.ParseBool(s.Value)
	var scheme corpus.Scheme
	var list model.List
	switch {
	case slices.Contains([]string{"vectors", "gazetteer", "text"}, s.Key):
		return s.Value
	case (usual == "true" || usual == "false") && notTruth == nil:
		return strconv.FormatBool(truth)
	case notNumber == nil:
		return fmt.Sprint(number)
	case s.Key == "scheme" && scheme.UnmarshalText([]byte(s.Value)) == nil:
		return scheme.String()
	case s.Key != "templates":
		s.Value = strings.NewReplacer("local", "wll", "global", "sll").Replace(strings.ToLower(s.Value))
	}
	_ = list.UnmarshalText([]byte(s.Value)) // Any text is a list.
	return cmp.Or(strings.Join(list, ","), "none")
}

// version1Split holds dev out as format 1 did: every 20th training sentence, or every 100th for a language model.
// A corpus with a dev set of its own stays as it is.
func version1Split(c *corpus.Corpus, presetName string) *corpus.Corpus {
	total := len(c.Train) + len(c.Dev)
	if len(c.HeldOut) == 0 || len(c.HeldOut) != len(c.Dev) || slices.Max(c.HeldOut) >= total {
		return c
	}
	every := min(20, total)
	if presetName == "ranking-lm" {
		every = 100
	}
	old := *c
	old.Train = nil
	old.Dev = nil
	old.HeldOut = nil
	old.Notes = slices.DeleteFunc(slices.Clone(c.Notes), func(note string) bool { return strings.HasPrefix(note, "dev is ") })
	old.Notes = append(old.Notes, fmt.Sprintf("dev is one training sentence in every %d, held out", every))
	for i := range total {
		var s corpus.Sentence
		if before, held := slices.BinarySearch(c.HeldOut, i); held {
			s = c.Dev[before]
		} else {
			s = c.Train[i-before]
		}
		if (i+1)%every == 0 {
			old.Dev = append(old.Dev, s)
		} else {
			old.Train = append(old.Train, s)
		}
	}
	return &old
}

func (v version1Settings) identity(recipe model.Recipe, dataHash string, files []string) (string, error) {
	var listed []string
	for _, key := range slices.Sorted(maps.Keys(v)) {
		if !slices.Contains([]string{"", "0", "false", "none"}, v[key]) {
			listed = append(listed, fmt.Sprintf("{%q %q}", key, v[key]))
		}
	}
	text := fmt.Sprintf("%s %s %d [%s] %s\n", recipe.Preset, recipe.Profile, recipe.Seed, strings.Join(listed, " "), dataHash)
	return hashWithFiles(text, files)
}

// adoptVersion1 reports whether this job's command gave that identity in format 1. If so, the job becomes that run.
// It keeps that identity in its own checkpoints, so it can be interrupted again.
func (j *job) adoptVersion1(ctx context.Context, identity string) (bool, error) {
	settings := version1Command(j.recipe)
	recipe, mistake := settings.recipe(j.recipe.Preset, j.recipe.Profile, j.recipe.Seed)
	if mistake != nil {
		return false, nil //nolint:nilerr // Format 1 could not have begun a run with those settings.
	}
	files, err := recipe.Files(ctx, j.log)
	if err != nil {
		return false, err
	}
	c := *version1Split(j.corpus, recipe.Preset)
	dataHash := c.Hash()
	own, err := settings.identity(recipe, dataHash, files)
	if err != nil || own != identity {
		return false, err
	}
	kept := []string{"its dev set", "its limit on epochs"}
	for _, s := range recipe.Settings() {
		if j.recipe.Err() == nil && !slices.Contains(j.recipe.Settings(), s) {
			kept = append(kept, s.String())
		}
	}
	c.Notes = append(slices.Clip(c.Notes), "an earlier Trellis began this run, so it keeps "+strings.Join(kept, ", "))
	j.recipe = recipe
	j.corpus = &c
	j.dataHash = dataHash
	j.identity = identity
	j.version1 = true
	return true, nil
}

// limitAsVersion1 applies the budget of format 1, in which Steps made at most 40 epochs, or as many as took 200 steps.
// A learner may plan by the length of its run, so if the limit applies, the model is started again with that length.
func (j *job) limitAsVersion1(ctx context.Context, loop *train.Loop, m *model.Model, learner train.Learner) (*model.Model, train.Learner, error) {
	const mostEpochs, fewestSteps = 40, 200
	steps := float64(loop.StepsPerEpoch(learner))
	epochs := math.Round(float64(j.recipe.Steps) / steps)
	if loop.Epochs > 0 || steps == 0 || epochs <= mostEpochs {
		return m, learner, nil
	}
	loop.Epochs = int(min(epochs, max(mostEpochs, math.Ceil(fewestSteps/steps))))
	limited := j.recipe
	limited.Epochs = loop.Epochs
	return limited.Start(ctx, j.corpus, io.Discard)
}

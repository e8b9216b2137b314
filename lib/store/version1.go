package store

// This file lets the command that began a run in format 1 go on with it. That release had other defaults, and its
// checkpoints hold no settings, only a hash of them. So the run's settings are guessed, and the hash tells the right guess.

import (
	"context"
	_ "embed" // for the table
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

// version1Presets lists the settings of each preset of format 1: all of them at the standard profile, and then
// those that differ at the other two. It must never change.
//
//go:embed version1.tsv
var version1Presets string

// version1Defaults is empty for a preset that format 1 lacked.
func version1Defaults(name string, profile model.Profile) map[string]string {
	settings := map[string]string{}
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

// version1Key is the name that a setting had in format 1, where names had no path.
func version1Key(key string) string { return key[strings.LastIndex(key, ".")+1:] }

// mostDoubts bounds the search, which tries both values of each setting that is in doubt.
const mostDoubts = 10

// version1Guesses lists the settings that the user's command may have meant in format 1, likeliest first.
//
// A setting that differs from today's preset is the user's. One that does not is in doubt if its default has changed:
// the user may have left it alone, or have asked for what is now the default.
func version1Guesses(base model.Base, given []result.Setting) []map[string]string {
	likeliest := version1Defaults(base.Preset, base.Profile)
	today := presetSettings(base)
	var doubts []result.Setting
	for _, s := range given {
		key := version1Key(s.Key)
		old, existed := likeliest[key]
		usual, listed := today[s.Key]
		switch {
		case today == nil, listed && s.Value != usual:
			likeliest[key] = s.Value
		case existed && s.Value != old:
			doubts = append(doubts, result.Setting{Key: key, Value: s.Value})
		}
	}
	guesses := []map[string]string{likeliest}
	for _, s := range doubts[:min(len(doubts), mostDoubts)] {
		for _, guess := range guesses {
			other := maps.Clone(guess)
			other[s.Key] = s.Value
			guesses = append(guesses, other)
		}
	}
	return guesses
}

// presetSettings gives today's defaults, or nil for a recipe that is no preset's.
func presetSettings(base model.Base) map[string]string {
	p, err := preset.Find(base.Preset)
	if err != nil {
		return nil
	}
	recipe, err := p.Recipe(base.Profile, base.Seed)
	if err != nil {
		return nil
	}
	settings := map[string]string{}
	for _, s := range recipe.Settings() {
		settings[s.Key] = s.Value
	}
	return settings
}

// withVersion1Settings gives the recipe with those of its settings changed that old names, and lists the changes.
func withVersion1Settings[M model.Model](recipe model.Recipe[M], old map[string]string) (model.Recipe[M], []string, error) {
	base := recipe.Basics()
	today := presetSettings(base)
	var settings, changes []string
	for _, s := range recipe.Settings() {
		if value, found := old[version1Key(s.Key)]; found && value != s.Value {
			s.Value = value
			changes = append(changes, s.Key+"="+s.Value)
		}
		if usual, listed := today[s.Key]; !listed || s.Value != usual {
			settings = append(settings, s.Key+"="+s.Value)
		}
	}
	if changes == nil || today == nil {
		return recipe, nil, nil
	}
	p, err := preset.Find(base.Preset)
	if err != nil {
		return nil, nil, err
	}
	changed, err := p.Recipe(base.Profile, base.Seed, settings...)
	return typed[M]{changed}, changes, err
}

// typed is a preset's recipe whose model is known to be of type M.
type typed[M model.Model] struct{ preset.Recipe }

func (t typed[M]) Start(ctx context.Context, c *corpus.Corpus, log io.Writer) (M, train.Learner, error) {
	started, learner, err := t.Recipe.Start(ctx, c, log)
	m, err := as[M](started, err)
	return m, learner, err
}

func (t typed[M]) Reopen(run result.Run, state train.State) (M, error) {
	return as[M](t.Recipe.Reopen(run, state))
}

func as[M model.Model](general model.Model, err error) (M, error) {
	m, ok := general.(M)
	if err == nil && !ok {
		err = fmt.Errorf("the preset makes a %T, and the recipe a %T", general, m)
	}
	return m, err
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
	old.Train, old.Dev, old.HeldOut = nil, nil, nil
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

func version1Identity(base model.Base, settings map[string]string, dataHash string, files []string) (string, error) {
	var listed []string
	for _, key := range slices.Sorted(maps.Keys(settings)) {
		if !slices.Contains([]string{"", "0", "false", "none"}, settings[key]) {
			listed = append(listed, fmt.Sprintf("{%q %q}", key, settings[key]))
		}
	}
	text := fmt.Sprintf("%s %s %d [%s] %s\n", base.Preset, base.Profile, base.Seed, strings.Join(listed, " "), dataHash)
	return hashWithFiles(text, files)
}

// adoptVersion1 reports whether this job's command gave that identity in format 1. If so, the job becomes that run.
// It keeps that identity in its own checkpoints, so it can be interrupted again.
func (j *job[M]) adoptVersion1(ctx context.Context, identity string) (bool, error) {
	base := j.recipe.Basics()
	c := version1Split(j.corpus, base.Preset)
	dataHash := c.Hash()
	for _, guess := range version1Guesses(base, j.recipe.Settings()) {
		recipe, changes, err := withVersion1Settings(j.recipe, guess)
		if err != nil {
			continue // Today's preset cannot have these settings, but another guess may be right.
		}
		files, err := recipe.Files(ctx, j.log)
		if err != nil {
			return false, err
		}
		guessed, err := version1Identity(base, guess, dataHash, files)
		if err != nil {
			return false, err
		}
		if guessed != identity {
			continue
		}
		kept := append([]string{"its dev set", "its limit on epochs"}, changes...)
		note := "an earlier Trellis began this run, so it keeps " + strings.Join(kept, ", ")
		j.recipe = recipe
		noted := *c
		noted.Notes = append(slices.Clip(c.Notes), note)
		j.corpus = &noted
		j.dataHash = dataHash
		j.identity = identity
		j.version1 = true
		return true, nil
	}
	return false, nil
}

// limitAsVersion1 applies the budget of format 1, in which Steps made at most 40 epochs, or as many as took 200 steps.
// A learner may plan by the length of its run, so if the limit applies, the model is started again with that length.
func (j *job[M]) limitAsVersion1(ctx context.Context, loop *train.Loop, m M, learner train.Learner) (M, train.Learner, error) {
	const mostEpochs, fewestSteps = 40, 200
	steps := float64(loop.StepsPerEpoch(learner))
	epochs := math.Round(float64(j.recipe.Basics().Steps) / steps)
	if loop.Epochs > 0 || steps == 0 || epochs <= mostEpochs {
		return m, learner, nil
	}
	loop.Epochs = int(min(epochs, max(mostEpochs, math.Ceil(fewestSteps/steps))))
	recipe, _, err := withVersion1Settings(j.recipe, map[string]string{"epochs": strconv.Itoa(loop.Epochs)})
	if err != nil {
		return m, nil, err
	}
	return recipe.Start(ctx, j.corpus, io.Discard)
}

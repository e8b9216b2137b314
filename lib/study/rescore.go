package study

import (
	"slices"
	"strings"

	"github.com/trellis/trellis/lib/diagnose"
	"github.com/trellis/trellis/lib/model"
	"github.com/trellis/trellis/lib/result"
)

// rescore gives a trained model's run as it scores under the settings for decoding. Its curve and times are those of training.
func (r *Runner) rescore(trained *model.Model, in inputs) (result.Run, error) {
	run := trained.Run
	changes := slices.DeleteFunc(slices.Clone(in.decoding), isMeasurement)
	recipe, err := model.RecipeOf(run)
	if err == nil {
		err = recipe.Set(changes...)
	}
	if err != nil {
		return run, err
	}
	run.Settings = recipe.Settings()
	run.Name = recipe.Name()
	run.Untagged = result.Untagged{}
	state, err := trained.State()
	if err != nil {
		return run, err
	}
	m, err := recipe.Reopen(run, state)
	if err != nil {
		return run, err
	}
	if run.TestCounts, err = m.Score(in.corpus.Test); err != nil {
		return run, err
	}
	if len(changes) > 0 {
		run.Notes = slices.Concat(run.Notes, []string{"After training it was decoded with " + strings.Join(changes, " ") + "."}, m.Notes())
	}
	if slices.Contains(in.decoding, Diagnose) {
		if run.Diagnosis, err = diagnose.Measure(m, in.corpus.Test); err != nil {
			return run, err
		}
	}
	if slices.Contains(in.decoding, Attach) {
		if run.Attachment, err = m.Attachment(in.corpus.Test); err != nil {
			return run, err
		}
	}
	dev, err := m.Score(in.corpus.Dev)
	run.Dev, run.Test = dev.Scores(), run.TestCounts.Scores()
	return run, err
}

package study

import (
	"slices"
	"strings"

	"github.com/trellis/trellis/lib/corpus"
	"github.com/trellis/trellis/lib/diagnose"
	"github.com/trellis/trellis/lib/model"
	"github.com/trellis/trellis/lib/result"
)

// Redecode gives a model with the weights of a trained one, and other settings for decoding, such as "constrained=false"
// or "beam=4". Its Run has the scores that it gets on the corpus, with the curve and the times of training.
func Redecode(trained *model.Model, c *corpus.Corpus, settings ...string) (*model.Model, error) {
	run := trained.Run
	recipe, err := model.RecipeOf(run)
	if err == nil {
		err = recipe.Set(settings...)
	}
	if err != nil {
		return nil, err
	}
	run.Settings = recipe.Settings()
	run.Name = recipe.Name()
	run.Untagged = result.Untagged{}
	state, err := trained.State()
	if err != nil {
		return nil, err
	}
	m, err := recipe.Reopen(run, state)
	if err != nil {
		return nil, err
	}
	if m.Run.TestCounts, err = m.Score(c.Test); err != nil {
		return nil, err
	}
	m.Run.Test = m.Run.TestCounts.Scores()
	if len(settings) > 0 {
		m.Run.Notes = slices.Concat(run.Notes, []string{"After training it was decoded with " + strings.Join(settings, " ") + "."}, m.Notes())
	}
	dev, err := m.Score(c.Dev)
	m.Run.Dev = dev.Scores()
	return m, err
}

// rescore gives a trained model's run as it scores under a cell's settings for decoding, with the measurements that they ask for.
func rescore(trained *model.Model, in inputs) (result.Run, error) {
	m, err := Redecode(trained, in.corpus, slices.DeleteFunc(slices.Clone(in.decoding), isMeasurement)...)
	if err != nil {
		return result.Run{}, err
	}
	run := m.Run
	if slices.Contains(in.decoding, Diagnose) {
		if run.Diagnosis, err = diagnose.Measure(m, in.corpus.Test); err != nil {
			return run, err
		}
	}
	if slices.Contains(in.decoding, Attach) {
		run.Attachment, err = m.Attachment(in.corpus.Test)
	}
	return run, err
}

package study

import (
	"slices"
	"strings"

	"github.com/trellis/trellis/lib/model"
	"github.com/trellis/trellis/lib/model/conparser"
	"github.com/trellis/trellis/lib/result"
)

// rescore gives a trained model's run as it scores under the settings for decoding. Its curve and times are those of training.
func (r *Runner) rescore(trained model.Model, in inputs) (result.Run, error) {
	run := *trained.Record()
	run.Settings = slices.Clone(run.Settings)
	changes := slices.DeleteFunc(slices.Clone(in.decoding), isMeasurement)
	for _, setting := range changes {
		key, value, _ := strings.Cut(setting, "=")
		run.Settings = append(slices.DeleteFunc(run.Settings, func(s result.Setting) bool { return s.Key == key }), result.Setting{Key: key, Value: value})
	}
	recipe, err := r.recipe(run.Preset, int(run.Seed), nil)
	if err != nil {
		return run, err
	}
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
		if run.Diagnosis, err = model.Diagnose(m, in.corpus.Test); err != nil {
			return run, err
		}
	}
	if parser, ok := m.(*conparser.Model); ok && slices.Contains(in.decoding, Attach) {
		if run.Attachment, err = parser.Attachment(in.corpus.Test); err != nil {
			return run, err
		}
	}
	dev, err := m.Score(in.corpus.Dev)
	run.Dev, run.Test = dev.Scores(), run.TestCounts.Scores()
	return run, err
}

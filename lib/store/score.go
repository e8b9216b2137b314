package store

import (
	"cmp"
	"fmt"

	"github.com/trellis/trellis/lib/corpus"
	"github.com/trellis/trellis/lib/metric"
	"github.com/trellis/trellis/lib/model"
	"github.com/trellis/trellis/lib/task"
)

// checkSplits refuses a dev or test sentence that the model cannot take or that cannot be scored, so that a run does not
// learn for hours and then fail. Recipe.Start has checked the training set.
func checkSplits(m *model.Model, c *corpus.Corpus) error {
	return cmp.Or(check(m, "dev", c.Dev), check(m, "test", c.Test))
}

func check(m *model.Model, split string, sentences []corpus.Sentence) error {
	for i, s := range sentences {
		err := m.Check(s)
		if err == nil && m.Run.Task != task.Ranking && len(s.Words) > 0 && !s.Has(m.Run.Task) {
			err = fmt.Errorf("it has no %s annotation to score against", m.Run.Task)
		}
		if err != nil {
			return fmt.Errorf("the %s set's %s: %w", split, task.Locate(s, i), err)
		}
	}
	return nil
}

// score puts a trained model's dev and test scores in its record.
func score(m *model.Model, c *corpus.Corpus) error {
	run := &m.Run
	if len(c.Dev) > 0 {
		dev, untagged, err := scoreBothWays(m, c.Dev)
		if err != nil {
			return fmt.Errorf("scoring the dev set: %w", err)
		}
		run.Dev = dev.Scores()
		run.Untagged.Dev = untagged
		run.Mistakes, err = mistakes(m, c, dev)
		if err != nil {
			return fmt.Errorf("predicting the dev set: %w", err)
		}
	}
	if len(c.Test) > 0 {
		test, untagged, err := scoreBothWays(m, c.Test)
		if err != nil {
			return fmt.Errorf("scoring the test set: %w", err)
		}
		run.TestCounts = test
		run.Test = test.Scores()
		run.Untagged.Test = untagged
	}
	return nil
}

// scoreBothWays scores the sentences as they are and, if the model reads their parts of speech, without those.
func scoreBothWays(m *model.Model, sentences []corpus.Sentence) (given metric.Tally, untagged metric.Scores, err error) {
	given, err = m.Score(sentences)
	if err != nil || !m.TrustsTags() {
		return given, untagged, err
	}
	guessed, err := m.ScoreUntagged(sentences)
	return given, guessed.Scores(), err
}

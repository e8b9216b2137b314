package store

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/trellis/trellis/lib/corpus"
	"github.com/trellis/trellis/lib/model"
)

// checkSplits has an untrained model score the dev and test sentences that it is likeliest to refuse, so that a run
// does not learn for hours and then fail. The training set is for Recipe.Start and the first epoch to check.
func checkSplits(m model.Model, c *corpus.Corpus) error {
	for _, split := range []struct {
		name      string
		sentences []corpus.Sentence
	}{{"dev", c.Dev}, {"test", c.Test}} {
		for _, i := range probes(split.sentences) {
			_, err := m.Score(split.sentences[i : i+1])
			if err == nil {
				continue
			}
			s := split.sentences[i]
			if origin := s.Origin.String(); origin != "" && strings.Contains(err.Error(), origin) {
				return fmt.Errorf("in the %s set, the %w", split.name, err)
			}
			return fmt.Errorf("the %s set's %s, scored alone: %w", split.name, model.Where(s, i+1), err)
		}
	}
	return nil
}

// probes gives the index of the longest sentence among those of each combination of layers.
// A model refuses a sentence for its length, or for a layer that it lacks.
func probes(sentences []corpus.Sentence) []int {
	longest := map[[8]bool]int{}
	for i, s := range sentences {
		layers := [8]bool{s.POS != nil, s.XPOS != nil, s.Chunks != nil, s.Entities != nil, s.Frames != nil, s.Heads != nil, s.Relations != nil, s.Tree != nil}
		if earlier, found := longest[layers]; !found || len(s.Words) > len(sentences[earlier].Words) {
			longest[layers] = i
		}
	}
	return slices.Sorted(maps.Values(longest))
}

// score puts a trained model's dev and test scores in its record.
func score(m model.Model, c *corpus.Corpus) error {
	run := m.Record()
	if len(c.Dev) > 0 {
		dev, err := m.Score(c.Dev)
		if err != nil {
			return fmt.Errorf("scoring the dev set: %w", err)
		}
		run.Dev = dev.Scores()
		run.Mistakes, err = mistakes(m, c, dev)
		if err != nil {
			return fmt.Errorf("predicting the dev set: %w", err)
		}
	}
	if len(c.Test) > 0 {
		test, err := m.Score(c.Test)
		if err != nil {
			return fmt.Errorf("scoring the test set: %w", err)
		}
		run.TestCounts = test
		run.Test = test.Scores()
	}
	return nil
}

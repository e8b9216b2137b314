package store

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/trellis/trellis/lib/corpus"
	"github.com/trellis/trellis/lib/model"
	"github.com/trellis/trellis/lib/train"
)

// checkSplits has an untrained model score the sentences that it is likeliest to refuse, so that a run does not learn
// for hours and then fail. The batches are those of one epoch.
func checkSplits(m model.Model, c *corpus.Corpus, batches []train.Grid) error {
	return cmp.Or(
		check(m, "training", c.Train, trainingProbes(c.Train, batches)),
		check(m, "dev", c.Dev, probes(c.Dev)),
		check(m, "test", c.Test, probes(c.Test)),
	)
}

// check scores each of the chosen sentences of a split alone.
func check(m model.Model, split string, sentences []corpus.Sentence, chosen []int) error {
	for _, i := range chosen {
		_, err := m.Score(sentences[i : i+1])
		if err == nil {
			continue
		}
		if origin := sentences[i].Origin.String(); origin != "" && strings.Contains(err.Error(), origin) {
			return fmt.Errorf("in the %s set: %w", split, err)
		}
		return fmt.Errorf("the %s set's %s, scored alone: %w", split, model.Where(sentences[i], i+1), err)
	}
	return nil
}

// usualLength is a number of words that every model takes.
const usualLength = 250

// trainingProbes gives the index of the longest training sentence, if it is unusually long. One that is longer than any
// in the batches does not count, as the learner skips it. Recipe.Start has checked the training set's annotation.
func trainingProbes(sentences []corpus.Sentence, batches []train.Grid) []int {
	learned := 0
	for _, batch := range batches {
		for _, place := range batch.Places {
			learned = max(learned, place.Length)
		}
	}
	var chosen []int
	longest := usualLength
	for i, s := range sentences {
		if n := len(s.Words); longest < n && n <= learned {
			chosen = []int{i}
			longest = n
		}
	}
	return chosen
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

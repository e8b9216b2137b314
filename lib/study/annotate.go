package study

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/trellis/trellis/lib/corpus"
	"github.com/trellis/trellis/lib/store"
)

// jackknifeParts is the number of parts of a training set that are each tagged by a tagger of their own.
const jackknifeParts = 4

// annotate adds a layer to all three splits, as a tagger predicts it.
func (r *Runner) annotate(ctx context.Context, c corpus.Corpus, layer corpus.Task) (*corpus.Corpus, error) {
	whole, forParts, err := r.teachers(ctx, &c, layer)
	if err != nil {
		return nil, err
	}
	recipe := makers.tagger(r.Profile)
	wholeTagger, err := store.Obtain(ctx, recipe, whole, r.Log)
	if err != nil {
		return nil, err
	}
	parts := partsOf(c.Train)
	for i, teacher := range forParts {
		tagger := wholeTagger
		if teacher != whole {
			if tagger, err = store.Obtain(ctx, recipe, teacher, r.Log); err != nil {
				return nil, err
			}
		}
		if parts[i], err = tagger.Predict(parts[i]); err != nil {
			return nil, err
		}
	}
	c.Train = slices.Concat(parts...)
	for _, split := range []*[]corpus.Sentence{&c.Dev, &c.Test} {
		if *split, err = wholeTagger.Predict(*split); err != nil {
			return nil, err
		}
	}
	note := fmt.Sprintf("its %s tags are predicted by %s, trained on %s", layer, recipe.Name(), whole.Name)
	if slices.ContainsFunc(forParts, func(teacher *corpus.Corpus) bool { return teacher != whole }) {
		note += ", and jackknifed in training"
	}
	c.Notes = append(slices.Clip(c.Notes), note)
	return &c, nil
}

// teachers gives the corpus that a layer's tagger learns from, and that for the tagger of each part of c's training set.
// A tagger is too good on the sentences that it has learned from, so a part's teacher lacks the part's sentences.
func (r *Runner) teachers(ctx context.Context, c *corpus.Corpus, layer corpus.Task) (whole *corpus.Corpus, forParts []*corpus.Corpus, err error) {
	if whole, err = r.load(ctx, Column{Corpus: makers.teachers[layer], Task: layer}); err != nil {
		return nil, nil, err
	}
	for _, part := range partsOf(c.Train) {
		inPart := map[string]bool{}
		for _, s := range part {
			inPart[strings.Join(s.Words, " ")] = true
		}
		teacher := *whole
		teacher.HeldOut = nil
		teacher.Train = slices.DeleteFunc(slices.Clone(whole.Train), func(s corpus.Sentence) bool { return inPart[strings.Join(s.Words, " ")] })
		if shared := len(whole.Train) - len(teacher.Train); 100*shared < len(part) { // Any two corpora share a few, such as "Thanks ."
			forParts = append(forParts, whole)
		} else {
			forParts = append(forParts, &teacher)
		}
	}
	return whole, forParts, nil
}

func partsOf(sentences []corpus.Sentence) [][]corpus.Sentence {
	return slices.Collect(slices.Chunk(sentences, len(sentences)/jackknifeParts+1))
}

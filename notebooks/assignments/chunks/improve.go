package chunks

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"reflect"

	"github.com/trellis/trellis/data"
	"github.com/trellis/trellis/lib/classroom/trial"
	"github.com/trellis/trellis/lib/corpus"
	"github.com/trellis/trellis/lib/metric"
	"github.com/trellis/trellis/lib/model"
	"github.com/trellis/trellis/lib/train"
	"github.com/trellis/trellis/lib/xla"
)

// Improves trains the [Recipe] of an encoder on a corpus of the catalogue, under the library's own SLL. It passes if the
// chunker closes that share of the gap between the baseline's F1 and 100. The baseline is that of CoNLL-2000: each word
// gets the commonest tag of its part of speech. So the target moves with the difficulty of the test.
//
// The test is the dev set, or the blind files if any are named. Their lines hold a word, its part of speech and its tag.
func Improves(encoder model.Encoder, corpusName string, share float64, blind ...string) trial.Suite {
	return func(trying func(string)) (result trial.Result, err error) {
		var c *corpus.Corpus
		var test []corpus.Sentence
		if err := trial.Guard(func() error {
			c = data.MustFor(corpusName, corpus.Chunk)
			for _, path := range blind {
				columns := []corpus.Column{corpus.WordColumn, corpus.POSColumn, corpus.ChunkColumn}
				test = append(test, must(corpus.ReadFile(path, corpus.Options{Task: corpus.Chunk, Columns: columns})).Sentences...)
			}
			_, err := xla.Open()
			return err
		}); err != nil {
			return result, errors.Join(trial.ErrMachine, err)
		}
		where := "the blind file"
		if test == nil {
			test, where = c.Dev, "the dev set"
		}
		trying("training a chunker on " + c.Name + ".")
		err = trial.Guard(func() error {
			score := f1(test, must(fit(c, encoder).Predict(unlabelled(test))))
			base := f1(test, baseline(c.Train, test))
			target := base + share*(100-base)
			result = trial.Result{Score: &score, Summary: fmt.Sprintf("F1 is %.2f on %s. The baseline gets %.2f, so the target is %.2f.", score, where, base, target)}
			if score < target {
				return errors.New(result.Summary)
			}
			return nil
		})
		return result, err
	}
}

// fit trains outside the store, so that a grade never rests on a model that is found there.
func fit(c *corpus.Corpus, encoder model.Encoder) *model.Model {
	recipe := Recipe(encoder, model.SLL)
	if recipe.Err() != nil { // An answer need not name its part. Start reports any other mistake.
		model.Register("your-"+reflect.TypeOf(encoder).Name(), encoder)
	}
	if c.Synthetic {
		recipe.Steps = 120
		recipe.Batch = 192
	}
	ctx := context.Background()
	m, learner, err := recipe.Start(ctx, Trim(c), io.Discard)
	loop := train.Loop{Schedule: recipe.Schedule, Seed: recipe.Seed}
	must(loop.Fit(ctx, must(learner, err)))
	return m
}

// unlabelled is all that an encoder may see of the sentences that it is tested on.
func unlabelled(sentences []corpus.Sentence) (bare []corpus.Sentence) {
	for _, s := range sentences {
		bare = append(bare, corpus.Sentence{Words: s.Words, POS: s.POS})
	}
	return bare
}

func f1(gold, predicted []corpus.Sentence) float64 {
	return must(metric.Compare(corpus.Chunk, gold, predicted)).Scores().F1
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func baseline(training, test []corpus.Sentence) (predicted []corpus.Sentence) {
	counts, commonest := map[[2]string]int{}, map[string]string{}
	for _, s := range training {
		for i, tag := range corpus.IOB2.Tags(s.Chunks, len(s.Words)) {
			pos := s.POS[i]
			if counts[[2]string{pos, tag}]++; counts[[2]string{pos, tag}] > counts[[2]string{pos, commonest[pos]}] {
				commonest[pos] = tag
			}
		}
	}
	for _, s := range test {
		var tags []string
		for _, pos := range s.POS {
			tags = append(tags, cmp.Or(commonest[pos], "O"))
		}
		s.Chunks, _ = corpus.Spans(tags)
		predicted = append(predicted, s)
	}
	return predicted
}

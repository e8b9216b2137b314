package serve

import (
	"context"
	"fmt"

	"github.com/trellis/trellis/lib/corpus"
	"github.com/trellis/trellis/lib/result"
)

// batchWords is about the most words that go through the model at once. A longer request goes in turns with the
// others, so it keeps none waiting for long, and stops soon after its time is up.
const batchWords = 2000

// A job is some sentences of one request.
type job struct {
	sentences []corpus.Sentence
	done      chan outcome // has room for it, as the request may have gone
}

type outcome struct {
	analyses []result.Analysis
	err      error
}

// A batcher runs a model on the sentences of concurrent requests together. It never waits for a batch to fill:
// a batch is the jobs that came while the last one ran.
type batcher struct {
	explain func([]corpus.Sentence) ([]result.Analysis, error)
	jobs    chan job // unbuffered, so that a request that gives up leaves no work behind
}

// analyse gives the analysis of each sentence, unless ctx ends first.
func (b batcher) analyse(ctx context.Context, sentences []corpus.Sentence) ([]result.Analysis, error) {
	var analyses []result.Analysis
	for len(sentences) > 0 {
		n := 0
		for words := 0; n < len(sentences) && words < batchWords; n++ {
			words += len(sentences[n].Words)
		}
		j := job{sentences: sentences[:n], done: make(chan outcome, 1)}
		sentences = sentences[n:]
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		select {
		case b.jobs <- j:
		case <-ctx.Done():
			return nil, ctx.Err()
		}
		select {
		case o := <-j.done:
			if o.err != nil {
				return nil, o.err
			}
			analyses = append(analyses, o.analyses...)
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
	return analyses, nil
}

// run answers jobs until ctx ends.
func (b batcher) run(ctx context.Context) {
	for {
		select {
		case first := <-b.jobs:
			b.answer(b.gather(first))
		case <-ctx.Done():
			return
		}
	}
}

// gather adds the jobs that are waiting to the first.
func (b batcher) gather(first job) []job {
	batch := []job{first}
	for words := first.words(); words < batchWords; {
		select {
		case next := <-b.jobs:
			batch = append(batch, next)
			words += next.words()
		default:
			return batch
		}
	}
	return batch
}

func (j job) words() (n int) {
	for _, s := range j.sentences {
		n += len(s.Words)
	}
	return n
}

// answer runs a batch. If it fails, each job is run alone, so that only the one at fault fails.
func (b batcher) answer(batch []job) {
	var sentences []corpus.Sentence
	for _, j := range batch {
		sentences = append(sentences, j.sentences...)
	}
	all := b.try(sentences)
	for _, j := range batch {
		switch n := len(j.sentences); {
		case all.err == nil:
			j.done <- outcome{analyses: all.analyses[:n]}
			all.analyses = all.analyses[n:]
		case len(batch) == 1:
			j.done <- all
		default:
			j.done <- b.try(j.sentences)
		}
	}
}

// try turns a panic, as of a user's own part, into the error of one request.
func (b batcher) try(sentences []corpus.Sentence) (o outcome) {
	defer func() {
		if cause := recover(); cause != nil {
			o = outcome{err: fmt.Errorf("the model failed: %v", cause)}
		}
	}()
	o.analyses, o.err = b.explain(sentences)
	return o
}

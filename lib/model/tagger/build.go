package tagger

import (
	"context"
	"fmt"
	"io"

	"github.com/trellis/trellis/lib/corpus"
	"github.com/trellis/trellis/lib/model"
	"github.com/trellis/trellis/lib/nn"
	"github.com/trellis/trellis/lib/result"
	"github.com/trellis/trellis/lib/train"
)

// Start makes an untrained tagger for the corpus's task, and the learner that trains it.
func (c Config) Start(ctx context.Context, data *corpus.Corpus, log io.Writer) (*Model, train.Learner, error) {
	t := task{data.Task, c.Scheme}
	if err := t.check(); err != nil {
		return nil, nil, err
	}
	if err := c.check(); err != nil {
		return nil, nil, err
	}
	material, err := c.gather(ctx, t, data.Train, log)
	if err != nil {
		return nil, nil, err
	}
	if c, err = c.fit(t, &material); err != nil {
		return nil, nil, err
	}
	m, err := builder{Config: c, material: material, task: t, network: nn.New(c.Seed)}.build()
	if err != nil {
		return nil, nil, err
	}
	m.Run = result.Run{Task: t.Task, Settings: c.Settings(), Parameters: m.network.Size(), Notes: material.Notes}
	return m, newLearner(m, material, data.Dev), nil
}

// Reopen makes a tagger of what an earlier one saved. The settings are those of the run, not of c.
func (Config) Reopen(run result.Run, state train.State) (*Model, error) {
	var c Config
	if err := model.Set(&c, run.Settings...); err != nil {
		return nil, err
	}
	m, err := builder{Config: c, task: task{run.Task, c.Scheme}, network: nn.Reopen(state)}.build()
	if err != nil {
		return nil, err
	}
	m.Run = run
	return m, nil
}

// mostTags bounds the moves of a chain, which are its square.
const mostTags = 4001

func (b builder) build() (*Model, error) {
	b.tags = b.network.Vocabulary("tags", func() []string { return b.task.tagSet(b.gold) }).Symbols()
	if len(b.tags) > mostTags {
		return nil, fmt.Errorf("the labels make %d tags in the scheme %s, and the limit is %d: merge rare labels, or set scheme=iob2", len(b.tags), b.Scheme, mostTags)
	}
	m := &Model{config: b.Config, task: b.task, network: b.network, tags: b.tags}
	var err error
	if b.knowledge, err = b.know(); err != nil {
		return nil, err
	}
	m.readsChunks = b.reads(corpus.Chunk)
	if b.reads(corpus.POS) {
		m.pos = b.guesser("guess-pos", func(e nn.Example) []string { return e.POS })
	}
	if b.task.Task == corpus.SRL {
		m.predicates = b.guesser("guess-predicates", predicateTags)
	}
	switch b.Output {
	case SegmentsOutput:
		m.output = b.segments()
	case HistoryOutput, DecoderOutput:
		m.output, err = b.search()
	default:
		m.output = b.chain()
	}
	if err != nil {
		return nil, err
	}
	return m, b.network.Err()
}

// numbers gives each tag its index in the tag set.
func numbers(tagSet []string, sequences [][]string) [][]int {
	index := map[string]int{}
	for i, tag := range tagSet {
		index[tag] = i
	}
	numbered := make([][]int, len(sequences))
	for i, tags := range sequences {
		for _, tag := range tags {
			numbered[i] = append(numbered[i], index[tag])
		}
	}
	return numbered
}

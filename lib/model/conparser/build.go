package conparser

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/trellis/trellis/lib/corpus"
	"github.com/trellis/trellis/lib/model"
	"github.com/trellis/trellis/lib/model/input"
	"github.com/trellis/trellis/lib/nn"
	"github.com/trellis/trellis/lib/result"
	"github.com/trellis/trellis/lib/train"
)

// A builder declares the parts of one model. For a saved model it has no training items and no material.
type builder struct {
	Config
	network     *nn.Network
	tagger      *input.Tagger
	training    []item
	material    input.Material
	punctuation []string
}

// Start makes an untrained parser, and the learner that trains it.
func (c Config) Start(ctx context.Context, data *corpus.Corpus, log io.Writer) (*Model, train.Learner, error) {
	if data.Task != corpus.Constituency {
		return nil, nil, fmt.Errorf("%s learns the task constituency, not %s", c.Preset, data.Task)
	}
	if err := c.check(); err != nil {
		return nil, nil, err
	}
	sentences, err := treebank(data.Train)
	if err != nil {
		return nil, nil, err
	}
	b := builder{Config: c, network: nn.New(c.Seed), punctuation: data.Punctuation}
	if b.punctuation == nil {
		b.punctuation = corpus.PunctuationTags(corpus.Constituency, data.Train)
	}
	b.tagger, sentences = input.NewTagger(b.network, c.Tags, sentences)
	for i := range sentences {
		if s := &sentences[i]; len(s.Words) > 0 {
			b.training = append(b.training, item{Sentence: s, number: i + 1, gold: phrasesOf(s.Tree)})
		}
	}
	if !slices.ContainsFunc(b.training, func(it item) bool { return len(it.gold) > 0 }) {
		return nil, nil, errors.New("the training set has no phrase to learn from")
	}
	if c.embeds() {
		if b.material, err = b.Gather(ctx, examples(b.training), log); err != nil {
			return nil, nil, err
		}
	}
	m, err := b.build()
	if err != nil {
		return nil, nil, err
	}
	l := newLearner(m, b.training, data.Dev)
	pruning, err := l.describePruning()
	m.Run = result.Run{
		Task: corpus.Constituency, Settings: b.Settings(), Parameters: b.network.Size(),
		Notes: slices.Concat(b.material.Notes, []string{b.tagger.Describe(data.Dev)}, pruning),
	}
	return m, l, err
}

// treebank copies the training sentences with only their words, their trees, and the tags of the trees' leaves.
func treebank(training []corpus.Sentence) ([]corpus.Sentence, error) {
	sentences := make([]corpus.Sentence, len(training))
	for i, s := range training {
		if len(s.Words) == 0 {
			continue
		}
		if s.Tree == nil {
			return nil, fmt.Errorf("training %s has no tree", model.Where(s, i+1))
		}
		sentences[i] = corpus.Sentence{Words: s.Words, Tree: s.Tree, POS: leafTags(s.Tree), Origin: s.Origin}
		if leaves := len(sentences[i].POS); leaves != len(s.Words) {
			return nil, fmt.Errorf("training %s has %d words, but its tree has %d", model.Where(s, i+1), len(s.Words), leaves)
		}
	}
	return sentences, nil
}

func leafTags(tree *corpus.Tree) (tags []string) {
	for _, leaf := range tree.Leaves() {
		tags = append(tags, leaf.Label)
	}
	return tags
}

// Reopen makes a parser of what an earlier one saved. The settings are those of the run, not of c.
func (Config) Reopen(run result.Run, state train.State) (*Model, error) {
	b := builder{network: nn.Reopen(state)}
	if err := model.Set(&b.Config, run.Settings...); err != nil {
		return nil, err
	}
	if err := b.check(); err != nil {
		return nil, err
	}
	b.tagger, _ = input.NewTagger(b.network, b.Tags, nil)
	m, err := b.build()
	if err != nil {
		return nil, err
	}
	m.Run = run
	return m, nil
}

func (b builder) build() (m *Model, err error) {
	m = &Model{config: b.Config, network: b.network, tagger: b.tagger}
	m.punctuation = append([]string{}, b.network.Vocabulary("punctuation", func() []string { return b.punctuation }).Symbols()...)
	var spans *spansOutput
	if b.Output == SpansOutput {
		spans = b.spans()
		m.output = spans
	} else if m.rules, err = b.rules(); err == nil {
		m.output = m.rules
	}
	switch {
	case err != nil:
	case b.Reranker == VectorsReranker:
		m.output = b.vectors(m.rules)
	case b.Reranker == RNNGReranker:
		m.output = &rnngOutput{spans, b.rnng(), b.Candidates, b.Blend}
	}
	return m, cmp.Or(err, b.network.Err())
}

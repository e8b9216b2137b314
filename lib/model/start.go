package model

import (
	"cmp"
	"context"
	"io"
	"sync"

	"github.com/trellis/trellis/lib/corpus"
	"github.com/trellis/trellis/lib/nn"
	"github.com/trellis/trellis/lib/result"
	"github.com/trellis/trellis/lib/train"
)

// Start makes an untrained model for a corpus, and the learner that trains it. The model's Run has notes on its data.
func (r Recipe) Start(ctx context.Context, c *corpus.Corpus, log io.Writer) (*Model, train.Learner, error) {
	network, err := r.network(c)
	if err != nil {
		return nil, nil, err
	}
	b := &Builder{Network: network, Context: ctx, Log: log, Corpus: c, Layer: c.Task}
	m, err := r.build(b)
	if err != nil {
		return nil, nil, err
	}
	if r.base != nil {
		b.Note(r.base.note(m))
	}
	m.Run.Tokeniser = corpus.TokeniserOf(c.Train)
	for _, check := range b.checks {
		if err := check(); err != nil {
			return nil, nil, err
		}
	}
	l, err := newLearner(b)
	return m, l, err
}

// Sketch gives the tree of the model that the recipe would make for a corpus, with its sizes. It trains nothing.
func (r Recipe) Sketch(ctx context.Context, c *corpus.Corpus) (result.Part, error) {
	m, err := r.build(&Builder{Network: nn.New(r.Seed), Context: ctx, Log: io.Discard, Corpus: c, Layer: c.Task, Sketch: true})
	if err != nil {
		return result.Part{}, err
	}
	return m.Tree(), nil
}

// Reopen makes a model of what one of this recipe saved.
func (r Recipe) Reopen(run result.Run, state train.State) (*Model, error) {
	m, err := r.build(&Builder{Network: nn.Reopen(state), Context: context.Background(), Log: io.Discard, Layer: run.Task})
	if err != nil {
		return nil, err
	}
	m.Run = run
	return m, nil
}

func (r Recipe) build(b *Builder) (m *Model, err error) {
	root, err := r.grow()
	if err != nil {
		return nil, err
	}
	b.Recipe = root.recipe()
	b.Layer = cmp.Or(b.Recipe.Head.Layer(), b.Layer)
	b.current = root
	b.model = &Model{network: b.Network, tree: root}
	b.dev = sync.OnceValues(func() ([]nn.Example, error) { return b.model.prepareDev(b.Corpus) })
	defer func() {
		if cause := recover(); cause != nil {
			refused, ok := cause.(refusal)
			// What a saved model lacks may make a part fail in any way, and the network knows what that is.
			if m, err = nil, cmp.Or(b.Failure(), refused.error); !ok && err == nil {
				panic(cause)
			}
		}
	}()
	b.Check(b.Failure())
	leave := b.Enter(b.Recipe.Head)
	b.model.output = b.Recipe.Head.Build(b, b.Recipe.Encoder)
	leave()
	b.Check(b.Err())
	if b.Recipe.Encoder != nil && !root.find("encoder").built {
		b.Refuse("the head %s, as it is set, reads no encoder: set encoder=none", root.find("head").text())
	}
	run := &b.model.Run
	run.Preset = b.Recipe.Preset
	run.Profile = string(b.Recipe.Profile)
	run.Seed = b.Recipe.Seed
	run.Task = b.Layer
	run.Recipe = root.save(true)
	run.Settings = root.recipe().Settings()
	run.Parameters = b.Size()
	return b.model, nil
}

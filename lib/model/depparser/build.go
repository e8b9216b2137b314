package depparser

import (
	"context"
	"fmt"
	"io"
	"slices"

	"github.com/trellis/trellis/lib/corpus"
	"github.com/trellis/trellis/lib/model"
	"github.com/trellis/trellis/lib/model/input"
	"github.com/trellis/trellis/lib/nn"
	"github.com/trellis/trellis/lib/result"
	"github.com/trellis/trellis/lib/train"
	"github.com/trellis/trellis/lib/transition"
)

// A builder declares the parts of one model. For a saved model it has no material and no gold.
type builder struct {
	Config
	input.Material
	gold      []corpus.Sentence // the sentence of each example, with its own tags
	votes     []votes           // the ensemble's, for each example
	network   *nn.Network
	tagger    *input.Tagger
	relations transition.Relations
}

// Start makes an untrained parser, and the learner that trains it.
func (c Config) Start(ctx context.Context, data *corpus.Corpus, log io.Writer) (*Model, train.Learner, error) {
	if data.Task != corpus.Dependency {
		return nil, nil, fmt.Errorf("a dependency parser cannot learn the task %q: load the corpus for the task dependency", data.Task)
	}
	if err := c.check(); err != nil {
		return nil, nil, err
	}
	gold, notes, err := c.learnable(data.Train)
	if err != nil {
		return nil, nil, err
	}
	b := builder{Config: c, gold: gold, network: nn.New(c.Seed)}
	var tagged []corpus.Sentence
	b.tagger, tagged = input.NewTagger(b.network, c.Tags, gold)
	if b.Material, err = b.Gather(ctx, nn.Examples(tagged), log); err != nil {
		return nil, nil, err
	}
	if c.Members > 0 {
		if b.votes, err = b.consult(ctx, tagged, log); err != nil {
			return nil, nil, err
		}
	}
	m, err := b.build()
	if err != nil {
		return nil, nil, err
	}
	notes = slices.Concat(notes, b.Notes, []string{b.tagger.Describe(data.Dev)})
	if c.SkipPunctuation {
		notes = append(notes, "Its scores leave out punctuation.")
	}
	m.Run = result.Run{Task: corpus.Dependency, Settings: b.Settings(), Parameters: b.network.Size(), Notes: notes}
	return m, newLearner(m, b.Examples, data.Dev), nil
}

// Reopen makes a parser of what an earlier one saved. The settings are those of the run, not of c.
func (Config) Reopen(run result.Run, state train.State) (*Model, error) {
	b := builder{network: nn.Reopen(state)}
	if err := model.Set(&b.Config, run.Settings...); err != nil {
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
	seen := transition.RelationsOf(b.gold)
	if len(seen.Arcs) == 0 { // Every training sentence has one word.
		seen.Arcs = []string{"dep"}
	}
	b.relations.Arcs = b.network.Vocabulary("relations", func() []string { return seen.Arcs }).Symbols()
	b.relations.Roots = b.network.Vocabulary("roots", func() []string { return seen.Roots }).Symbols()
	m = &Model{config: b.Config, network: b.network, tagger: b.tagger}
	if b.System == GraphBased {
		m.output, err = b.graph()
	} else {
		m.output, err = b.search()
	}
	if err != nil {
		return nil, err
	}
	return m, b.network.Err()
}

// encoder gives each word its vector in context.
func (b builder) encoder() nn.Encoder {
	n, x := b.network, b.inputs()
	for layer := 0; layer < b.Layers && b.Encoder != NoEncoder; layer++ {
		name := fmt.Sprint("layer", layer+1)
		switch {
		case b.Encoder == BiLSTMEncoder:
			x = nn.BiLSTM(n, name, x, b.Hidden)
		case layer == 0:
			x = nn.Linear(n, name, nn.Window(n, name, x, 2), b.Hidden, b.Activation.Apply)
		default:
			x = nn.Linear(n, name, x, b.Hidden, b.Activation.Apply)
		}
		x = nn.Dropout(x, b.Dropout)
	}
	return x
}

// inputs gives each word its vector out of context.
func (b builder) inputs() nn.Encoder {
	return b.Embed(b.network, b.Material, b.tagger.Embeddings(b.TagSize)...)
}

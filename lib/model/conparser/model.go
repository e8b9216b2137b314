package conparser

import (
	"cmp"
	"fmt"
	"slices"
	"sync/atomic"

	"github.com/trellis/trellis/lib/corpus"
	"github.com/trellis/trellis/lib/metric"
	"github.com/trellis/trellis/lib/model"
	"github.com/trellis/trellis/lib/model/input"
	"github.com/trellis/trellis/lib/nn"
	"github.com/trellis/trellis/lib/result"
	"github.com/trellis/trellis/lib/structure"
	"github.com/trellis/trellis/lib/train"
)

// A Model is a constituency parser.
type Model struct {
	Run result.Run // how it was trained, and what it scored

	config      Config
	network     *nn.Network
	tagger      *input.Tagger
	punctuation []string // the treebank's tags that scores leave out
	output      output
	rules       *rulesOutput // nil if it has no grammar
	glued       atomic.Int64 // sentences that the grammar could not parse
}

// An output is the top of a parser: the parts that it scores, with their loss and decoder.
// A batch's places refer to items, as they do to its Examples.
type output interface {
	// prepare works out whatever an item needs that training does not change.
	prepare(it *item, training bool) error
	// learn takes one step.
	learn(adam *nn.Adam, b *nn.Batch, items []item, rate float64) (float64, error)
	// decode parses the item at each of the batch's places. With k = 0 it gives only the best tree; with more,
	// up to that many trees, and probabilities.
	decode(b *nn.Batch, items []item, k int) ([]reading, error)
}

// An item is a sentence with the tags that the parser reads.
type item struct {
	*corpus.Sentence
	number int           // from 1, for messages
	gold   []corpus.Span // in training, the phrases of its tree

	prepared  bool
	forest    *forest    // if there is a grammar
	shortlist *shortlist // if its trees are reranked
}

func examples(items []item) []nn.Example {
	all := make([]nn.Example, len(items))
	for i, it := range items {
		all[i].Sentence = it.Sentence
	}
	return all
}

// Record is the run that made the model.
func (m *Model) Record() *result.Run { return &m.Run }

// State is the model's vocabularies and weights.
func (m *Model) State() (train.State, error) { return m.network.State() }

// Notes count the sentences so far whose tags had to be guessed, or that the grammar could not parse.
func (m *Model) Notes() []string {
	notes := m.tagger.Notes()
	if n := m.glued.Load(); n > 0 {
		notes = append(notes, fmt.Sprintf("sentences that the grammar has no tree for, whose phrases were put side by side under the root: %d", n))
	}
	return notes
}

// Predict returns copies of the sentences with predicted trees, and with the tags at those trees' leaves as POS.
// A sentence without words gets no tree.
func (m *Model) Predict(sentences []corpus.Sentence) ([]corpus.Sentence, error) {
	items := m.items(sentences)
	readings, err := m.decode(items, 0)
	if err != nil {
		return nil, err
	}
	return parsed(items, readings), nil
}

// Score compares the model's trees with the sentences' own, as EVALB does, without the treebank's punctuation.
func (m *Model) Score(gold []corpus.Sentence) (metric.Tally, error) {
	predicted, err := m.Predict(gold)
	if err != nil {
		return metric.Tally{}, err
	}
	return m.compare(gold, predicted)
}

func (m *Model) compare(gold, predicted []corpus.Sentence) (metric.Tally, error) {
	return metric.Scorer{Task: corpus.Constituency, Punctuation: m.punctuation}.Compare(gold, predicted)
}

func (m *Model) items(sentences []corpus.Sentence) []item {
	sentences = slices.Clone(sentences)
	for i, s := range sentences {
		if s.POS == nil && s.Tree != nil {
			sentences[i].POS = leafTags(s.Tree)
		}
	}
	tagged, items := m.tagger.Tag(sentences), make([]item, len(sentences))
	for i := range items {
		items[i] = item{Sentence: &tagged[i], number: i + 1}
	}
	return items
}

// prepare readies the items of a grid, on all cores.
func (m *Model) prepare(grid train.Grid, items []item, training bool) error {
	errs := make([]error, len(grid.Places))
	_ = structure.Batch(len(errs), func(i int) error {
		if it := &items[grid.Places[i].Example]; !it.prepared {
			if err := m.output.prepare(it, training); err != nil {
				errs[i] = fmt.Errorf("%s: %w", model.Where(*it.Sentence, it.number), err)
			} else if it.prepared = true; it.forest != nil && it.forest.glued {
				m.glued.Add(1)
			}
		}
		return nil
	})
	return cmp.Or(errs...)
}

// inBatches is nn.InBatches for items, which it prepares.
func (m *Model) inBatches(items []item, answer func(b *nn.Batch) error) error {
	return nn.InBatches(examples(items), func(b *nn.Batch) error {
		if err := m.prepare(b.Grid, items, false); err != nil {
			return err
		}
		return answer(b)
	})
}

// decode gives each item's reading. That of an empty sentence has no tree.
func (m *Model) decode(items []item, k int) ([]reading, error) {
	readings := make([]reading, len(items))
	return readings, m.inBatches(items, func(b *nn.Batch) error {
		decoded, err := m.output.decode(b, items, k)
		if err != nil {
			return err
		}
		for i, place := range b.Places {
			readings[place.Example] = decoded[i]
		}
		return nil
	})
}

// parsed gives each item's sentence with its reading's best tree.
func parsed(items []item, readings []reading) []corpus.Sentence {
	sentences := make([]corpus.Sentence, len(items))
	for i, it := range items {
		sentences[i] = *it.Sentence
		if sentences[i].Tree = nil; len(readings[i].trees) > 0 {
			sentences[i].Tree = treeOf(readings[i].trees[0].phrases, it.Sentence)
		}
	}
	return sentences
}

package head

import (
	"cmp"
	"fmt"
	"slices"
	"sync/atomic"

	"github.com/trellis/trellis/lib/corpus"
	"github.com/trellis/trellis/lib/grammar"
	"github.com/trellis/trellis/lib/guess"
	"github.com/trellis/trellis/lib/model"
	"github.com/trellis/trellis/lib/nn"
	"github.com/trellis/trellis/lib/structure"
	"github.com/trellis/trellis/lib/task"
)

// A memo is what has been worked out for the training and dev sentences, which come again in every epoch.
// Other sentences have no entry, and nothing is kept for them.
type memo[T any] map[*corpus.Sentence]**T

func newMemo[T any](b *model.Builder) memo[T] {
	m := memo[T]{}
	for _, e := range slices.Concat(b.Examples, b.Dev()) {
		m[e.Sentence] = new(*T)
	}
	return m
}

// of gives the value for each of a batch's places, and computes those that are missing on all cores.
func (m memo[T]) of(b *nn.Batch, compute func(e nn.Example) (*T, error)) ([]*T, error) {
	values := make([]*T, len(b.Places))
	return values, structure.Batch(len(b.Places), func(i int) (err error) {
		e := b.Examples[b.Places[i].Example]
		kept := cmp.Or(m[e.Sentence], new(*T))
		if *kept == nil {
			*kept, err = compute(e)
		}
		values[i] = *kept
		return err
	})
}

// forests are what the heads with a grammar have in common.
type forests struct {
	*grammar.Pruner
	kept  memo[grammar.Forest]
	glued atomic.Int64 // sentences that the grammar could not parse
}

// learnGrammar gives the model its task and its tagger, and reads the grammar off the treebank.
func learnGrammar(b *model.Builder, settings grammar.Settings, tags guess.Tags) *forests {
	if b.Extending() {
		b.Refuse("a grammar is counted from one treebank, so this model cannot be fine-tuned: train it on both, or use span-crf")
	}
	b.Limit(grammar.Longest, "split it, or use span-crf")
	t := learnTrees(b, tags)
	pruner, err := grammar.New(b.Network, settings, b.Examples)
	b.Check(err)
	f := &forests{Pruner: pruner, kept: newMemo[grammar.Forest](b)}
	if len(b.Dev()) > 0 && !b.Sketch {
		f.describePruning(b, t, settings.Prune)
	}
	return f
}

// of prunes each of a batch's sentences. In training, their forests hold the gold trees.
func (f *forests) of(b *nn.Batch) ([]*grammar.Forest, error) {
	return f.kept.of(b, func(e nn.Example) (*grammar.Forest, error) { return f.prune(e, b.Random != nil) })
}

func (f *forests) prune(e nn.Example, training bool) (*grammar.Forest, error) {
	forest, err := f.Prune(e, training)
	if err == nil && forest.Glued {
		f.glued.Add(1)
	}
	return forest, err
}

func (f *forests) Notes() []string {
	if n := f.glued.Load(); n > 0 {
		return []string{fmt.Sprintf("sentences that the grammar has no tree for, whose phrases were put side by side under the root: %d", n)}
	}
	return nil
}

// describePruning notes how much of the dev set's trees pruning leaves.
func (f *forests) describePruning(b *model.Builder, t task.Constituents, least float64) {
	b.Check(nn.InBatches(b.Dev(), func(batch *nn.Batch) error {
		_, err := f.of(batch)
		return err
	}))
	oracle := slices.Clone(b.Corpus.Dev)
	var parts, words int
	for i, e := range b.Dev() {
		if len(e.Words) == 0 {
			continue
		}
		if e.Tree == nil {
			b.Refuse("dev %s has no tree", task.Locate(*e.Sentence, i))
		}
		forest := *f.kept[e.Sentence]
		phrases, err := f.Oracle(forest, task.Phrases(e.Tree))
		b.Check(err)
		oracle[i].Tree = task.TreeOf(phrases, e.Sentence)
		parts += forest.Size()
		words += len(e.Words)
	}
	tally, err := t.Compare(b.Corpus.Dev, oracle)
	b.Check(err)
	b.Note(fmt.Sprintf("The grammar has %d symbols and %d rules. On the dev set, pruning at %g leaves %d anchored rules a word and an oracle F1 of %.2f.",
		len(f.Names()), len(f.Binary), least, parts/max(words, 1), tally.Scores().Main()))
}

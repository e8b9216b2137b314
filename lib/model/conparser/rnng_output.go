package conparser

import (
	"slices"

	"github.com/trellis/trellis/lib/corpus"
	"github.com/trellis/trellis/lib/nn"
	"github.com/trellis/trellis/lib/train"
)

// An rnngOutput ranks the best trees of a span parser by log P(words, tree) + blend·(that parser's score).
// The two networks share no weights, and take turns to learn from each batch.
type rnngOutput struct {
	*spansOutput
	grammar    *rnng
	candidates int
	blend      float64
}

func (o *rnngOutput) learn(adam *nn.Adam, b *nn.Batch, items []item, rate float64) (float64, error) {
	proposing, err := o.spansOutput.learn(adam, b, items, rate)
	if err != nil {
		return 0, err
	}
	// The longest go first, as their chains of steps need the most waves.
	places := slices.SortedStableFunc(slices.Values(b.Places), func(a, b train.Place) int { return b.Length - a.Length })
	for growth := 1; ; growth *= 2 {
		s := o.grammar.newScript(b.Cells(), growth, true)
		for _, place := range places {
			it := &items[place.Example]
			s.write(place.Example, treeOf(it.gold, it.Sentence))
		}
		if !s.full {
			generating, err := adam.Step(o.grammar.loss, s.batch(b.Random), rate)
			return proposing + generating, err
		}
	}
}

func (o *rnngOutput) decode(b *nn.Batch, items []item, k int) ([]reading, error) {
	lists, err := o.propose(b, o.candidates)
	if err != nil {
		return nil, err
	}
	var trees []numberedTree
	for i, list := range lists {
		for _, tree := range list {
			trees = append(trees, numberedTree{i, treeOf(tree.phrases, items[b.Places[i].Example].Sentence)})
		}
	}
	logP, err := o.grammar.score(trees)
	if err != nil {
		return nil, err
	}
	readings := make([]reading, len(lists))
	for i, list := range lists {
		for j := range list {
			list[j].logP, logP = logP[0]+o.blend*list[j].logP, logP[1:]
		}
		readings[i] = rerank(list, k)
	}
	return readings, nil
}

type numberedTree struct {
	sentence int
	*corpus.Tree
}

// score gives log P(words, tree) of each tree. It fills one script after another, so that few shapes are compiled.
func (g *rnng) score(trees []numberedTree) (scores []float64, err error) {
	const tokens = 1024
	for growth := 1; len(scores) < len(trees); {
		s := g.newScript(tokens, growth, false)
		var written [][]int32
		for _, tree := range trees[len(scores):] {
			choices := s.write(tree.sentence, tree.Tree)
			if s.full {
				break
			}
			written = append(written, choices)
		}
		if len(written) == 0 {
			growth *= 4
			continue
		}
		logP, err := g.logP.Values(s.batch(nil))
		if err != nil {
			return nil, err
		}
		for _, choices := range written {
			sum := 0.0
			for _, choice := range choices {
				sum += float64(logP[0][choice])
			}
			scores = append(scores, sum)
		}
		growth = 1
	}
	return scores, nil
}

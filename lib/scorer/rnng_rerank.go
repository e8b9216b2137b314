package scorer

import (
	"slices"

	"github.com/trellis/trellis/lib/corpus"
	"github.com/trellis/trellis/lib/model"
	"github.com/trellis/trellis/lib/nn"
	"github.com/trellis/trellis/lib/task"
	"github.com/trellis/trellis/lib/train"
)

func (g *rnng) Candidates() int { return g.RNNG.Candidates }

func (g *rnng) Learn(step model.Step) (float64, error) {
	b := step.Batch
	// The longest go first, as their chains of steps need the most waves.
	places := slices.SortedStableFunc(slices.Values(b.Places), func(a, b train.Place) int { return b.Length - a.Length })
	for growth := 1; ; growth *= 2 {
		s := g.newScript(b.Cells(), growth, true)
		for _, place := range places {
			e := b.Examples[place.Example]
			s.write(place.Example, task.TreeOf(task.Phrases(e.Tree), e.Sentence)) // with the tags that the parser reads
		}
		if !s.full {
			step.Batch = s.batch(b.Random)
			return step.Descend(g.loss)
		}
	}
}

// Rescore gives each tree log P(words, tree) + Blend·(its score so far).
func (g *rnng) Rescore(b *nn.Batch, lists [][]Candidate) error {
	var trees []numberedTree
	for i, list := range lists {
		for _, tree := range list {
			trees = append(trees, numberedTree{i, task.TreeOf(tree.Phrases, b.Examples[b.Places[i].Example].Sentence)})
		}
	}
	logP, err := g.score(trees)
	if err != nil {
		return err
	}
	for _, list := range lists {
		for i := range list {
			list[i].Score = logP[0] + g.Blend*list[i].Score
			logP = logP[1:]
		}
	}
	return nil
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

package head

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/trellis/trellis/lib/corpus"
	"github.com/trellis/trellis/lib/guess"
	"github.com/trellis/trellis/lib/model"
	"github.com/trellis/trellis/lib/nn"
	"github.com/trellis/trellis/lib/result"
	"github.com/trellis/trellis/lib/scorer"
	"github.com/trellis/trellis/lib/task"
)

// learnTrees gives the model the task of constituency parsing, and its tagger.
func learnTrees(b *model.Builder, tags guess.Tags) task.Constituents {
	if b.Corpus != nil {
		var err error
		b.Gold, err = task.Treebank(b.Training())
		b.Check(err)
		b.Gold = slices.DeleteFunc(b.Gold, func(s corpus.Sentence) bool { return len(s.Words) == 0 })
	}
	punctuation := b.Vocabulary("punctuation", func() []string {
		if b.Corpus.Punctuation != nil {
			return b.Corpus.Punctuation
		}
		return corpus.PunctuationTags(corpus.Constituency, b.Corpus.Train)
	})
	t := task.Constituents{Punctuation: append([]string{}, punctuation.Symbols()...)}
	b.Annotate(leafTags{})
	b.Learn(t, guess.ForParser(b, tags, b.Gold))
	return t
}

// leafTags gives a sentence that has a tree the tags of its leaves.
type leafTags struct{}

func (leafTags) Annotate(s *corpus.Sentence) error {
	if s.POS == nil && s.Tree != nil {
		s.POS = task.LeafTags(s.Tree)
	}
	return nil
}

// A reading is what a parser believes about one sentence.
type reading struct {
	trees     []scorer.Candidate      // the best first; with k > 0, each Score is a log probability
	marginals map[corpus.Span]float64 // the probability of each phrase, with unary chains taken apart
}

// mark adds the probability of a chain of phrases to each of them.
func (r *reading) mark(phrase corpus.Span, probability float64) {
	if r.marginals == nil {
		r.marginals = map[corpus.Span]float64{}
	}
	for _, phrase.Label = range slices.Compact(slices.Sorted(slices.Values(task.UnaryChain(phrase.Label)))) {
		r.marginals[phrase] = min(r.marginals[phrase]+probability, 1)
	}
}

// spans lists the phrases of the best tree, each with its marginal.
func (r reading) spans() (spans []result.ProbableSpan) {
	for _, phrase := range r.trees[0].Phrases {
		for _, phrase.Label = range task.UnaryChain(phrase.Label) {
			spans = append(spans, result.ProbableSpan{Span: phrase, Probability: r.marginals[phrase]})
		}
	}
	return spans
}

// rerank gives the readings of lists of scored trees. Their probabilities are the softmax over each list.
func rerank(lists [][]scorer.Candidate, k int) []reading {
	readings := make([]reading, len(lists))
	for i, list := range lists {
		slices.SortStableFunc(list, func(a, b scorer.Candidate) int { return cmp.Compare(b.Score, a.Score) })
		readings[i].trees = list[:min(max(k, 1), len(list))]
		if k == 0 {
			continue
		}
		scores := make([]float64, len(list))
		for j, tree := range list {
			scores[j] = tree.Score
		}
		logZ := floats.LogSumExp(scores)
		for j := range list {
			list[j].Score -= logZ
			for _, phrase := range list[j].Phrases {
				readings[i].mark(phrase, math.Exp(list[j].Score))
			}
		}
	}
	return readings
}

// A treeReader gives the reading of each of a batch's places, with k as for model.Output's Decode.
// Its methods are all the ways to ask a constituency parser.
type treeReader func(b *nn.Batch, k int) ([]reading, error)

func (read treeReader) Decode(b *nn.Batch, k int) ([]result.Analysis, error) {
	readings, err := read(b, k)
	if err != nil {
		return nil, err
	}
	answers := make([]result.Analysis, len(readings))
	for i, r := range readings {
		s := b.Examples[b.Places[i].Example].Sentence
		a := &answers[i]
		a.Tree = task.TreeOf(r.trees[0].Phrases, s)
		if k > 0 {
			a.Probability = min(math.Exp(r.trees[0].Score), 1)
			a.Spans = r.spans()
		}
		for j := 0; k > 1 && j < len(r.trees); j++ {
			brackets := task.TreeOf(r.trees[j].Phrases, s).String()
			a.Trees = append(a.Trees, result.ProbableTree{Brackets: brackets, Probability: min(math.Exp(r.trees[j].Score), 1)})
		}
	}
	return answers, nil
}

func (read treeReader) Readings(b *nn.Batch, k int) (trees []*corpus.Tree, probabilities []float64, err error) {
	readings, err := read(b, k)
	if err != nil {
		return nil, nil, err
	}
	for _, tree := range readings[0].trees {
		trees = append(trees, task.TreeOf(tree.Phrases, b.Examples[0].Sentence))
		probabilities = append(probabilities, math.Exp(tree.Score))
	}
	return trees, probabilities, nil
}

func (read treeReader) Chart(b *nn.Batch, least float64) (result.Chart, error) {
	chart := result.Chart{Words: b.Examples[0].Words}
	readings, err := read(b, 1)
	if err != nil {
		return chart, err
	}
	r := readings[0]
	best := r.spans()
	inOrder := func(a, b corpus.Span) int { return cmp.Or(task.Preorder(a, b), cmp.Compare(a.Label, b.Label)) }
	for _, phrase := range slices.SortedFunc(maps.Keys(r.marginals), inOrder) {
		chosen := slices.ContainsFunc(best, func(own result.ProbableSpan) bool { return own.Span == phrase })
		if chosen || r.marginals[phrase] > least {
			chart.Entries = append(chart.Entries, result.ChartEntry{Start: phrase.Start, End: phrase.End, Label: phrase.Label, Value: r.marginals[phrase], Best: chosen})
		}
	}
	return chart, nil
}

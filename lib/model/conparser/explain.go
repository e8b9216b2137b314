package conparser

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"github.com/trellis/trellis/lib/corpus"
	"github.com/trellis/trellis/lib/model"
	"github.com/trellis/trellis/lib/nn"
	"github.com/trellis/trellis/lib/result"
	"github.com/trellis/trellis/lib/structure/rules"
)

// A reading is what an output believes about one sentence.
type reading struct {
	trees     []candidate             // the best first
	marginals map[corpus.Span]float64 // the probability of each phrase, with unary chains taken apart
}

type candidate struct {
	phrases []corpus.Span
	logP    float64
}

// negligible is the probability under which a chain of phrases adds nothing to the marginals.
const negligible = 1e-9

// mark adds the probability of a chain of phrases to each of them.
func (r *reading) mark(phrase corpus.Span, probability float64) {
	if r.marginals == nil {
		r.marginals = map[corpus.Span]float64{}
	}
	for _, phrase.Label = range slices.Compact(slices.Sorted(slices.Values(chain(phrase.Label)))) {
		r.marginals[phrase] = min(r.marginals[phrase]+probability, 1)
	}
}

// spans lists the phrases of the best tree, each with its marginal.
func (r reading) spans() (spans []result.ProbableSpan) {
	for _, phrase := range r.trees[0].phrases {
		for _, phrase.Label = range chain(phrase.Label) {
			spans = append(spans, result.ProbableSpan{Span: phrase, Probability: r.marginals[phrase]})
		}
	}
	return spans
}

// Explain is Predict with probabilities, and with the k best trees if k > 1. A grammar's probabilities are
// among the trees that pruning leaves. A model that was trained for a margin has those of its scores' softmax.
func (m *Model) Explain(sentences []corpus.Sentence, k int) ([]result.Analysis, error) {
	if err := model.CheckAnswers(k); err != nil {
		return nil, err
	}
	items := m.items(sentences)
	readings, err := m.decode(items, max(k, 1))
	if err != nil {
		return nil, err
	}
	analyses := make([]result.Analysis, len(items))
	for i, s := range parsed(items, readings) {
		a, r := &analyses[i], readings[i]
		if a.Words, a.Probability = []string{}, 1; s.Tree == nil {
			continue
		}
		a.Words, a.POS, a.Tree, a.Brackets = s.Words, s.POS, s.Tree, s.Tree.String()
		a.Probability, a.Spans = min(math.Exp(r.trees[0].logP), 1), r.spans()
		for _, tree := range r.trees {
			if k > 1 {
				a.Trees = append(a.Trees, result.ProbableTree{Brackets: treeOf(tree.phrases, &s).String(), Probability: min(math.Exp(tree.logP), 1)})
			}
		}
	}
	return analyses, nil
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func sentenceOf(text string) []corpus.Sentence {
	return []corpus.Sentence{{Words: corpus.Tokenise(text)}}
}

// Analyse explains the one sentence of a text. It panics on an error, as is fit for a notebook.
func (m *Model) Analyse(text string) result.Analysis { return must(m.Explain(sentenceOf(text), 1))[0] }

// Readings gives the k best trees of the one sentence of a text, each with its probability. It panics as Analyse does.
func (m *Model) Readings(text string, k int) (trees []*corpus.Tree, probabilities []float64) {
	items := m.items(sentenceOf(text))
	for _, tree := range must(m.decode(items, max(k, 1)))[0].trees {
		trees, probabilities = append(trees, treeOf(tree.phrases, items[0].Sentence)), append(probabilities, math.Exp(tree.logP))
	}
	return trees, probabilities
}

// Chart gives the marginal of each phrase that has one above least, or is in the best tree. It panics as Analyse does.
func (m *Model) Chart(text string, least float64) result.Chart {
	items := m.items(sentenceOf(text))
	r, chart := must(m.decode(items, 1))[0], result.Chart{Words: items[0].Words}
	for _, phrase := range slices.SortedFunc(maps.Keys(r.marginals), func(a, b corpus.Span) int { return cmp.Or(preorder(a, b), cmp.Compare(a.Label, b.Label)) }) {
		best := slices.ContainsFunc(r.trees[0].phrases, func(own corpus.Span) bool {
			return preorder(own, phrase) == 0 && slices.Contains(chain(own.Label), phrase.Label)
		})
		if best || r.marginals[phrase] > least {
			chart.Entries = append(chart.Entries, result.ChartEntry{Start: phrase.Start, End: phrase.End, Label: phrase.Label, Value: r.marginals[phrase], Best: best})
		}
	}
	return chart
}

// An Anchor is a rule over the words Start to End-1, whose right child starts at Split.
type Anchor struct {
	Rule              string // such as "NP → NP PP"; @NP is the first few children of an NP, and S+VP a unary chain
	Start, Split, End int
	Sparse, Dense     float64 // the two terms of its score; 0 for one that the model lacks
	Probability       float64 // its marginal
}

// Anchors lists the anchored rules that pruning leaves to the one sentence of a text. A model of spans has none.
// It panics as Analyse does.
func (m *Model) Anchors(text string) (all []Anchor) {
	o, items := m.rules, m.items(sentenceOf(text))
	if o == nil || len(items[0].Words) == 0 {
		return nil
	}
	it := &items[0]
	var scorers []scorer
	must(0, m.inBatches(items, func(b *nn.Batch) error {
		values, err := o.values(b)
		if err == nil {
			scorers = o.scorers(b, 0, it, values, nil)
		}
		return err
	}))
	sparse, dense, marginals := make([]float64, it.forest.Size()), make([]float64, it.forest.Size()), make([]float64, it.forest.Size())
	if o.sparse != nil {
		scorers[0].add(sparse)
	}
	if o.dense != nil {
		scorers[len(scorers)-1].add(dense)
	}
	must(it.forest.Marginals(o.score(it.forest, scorers), marginals))
	for i, part := range it.forest.All() {
		if part.Kind == rules.Anchored {
			rule, names := o.rules[part.Rule], o.symbols.Symbols()
			all = append(all, Anchor{readable(names[rule.Parent] + " → " + names[rule.Left] + " " + names[rule.Right]), part.Start, part.Split, part.End, sparse[i], dense[i], marginals[i]})
		}
	}
	return all
}

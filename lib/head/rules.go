package head

import (
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/trellis/trellis/lib/corpus"
	"github.com/trellis/trellis/lib/encoder"
	"github.com/trellis/trellis/lib/grammar"
	"github.com/trellis/trellis/lib/guess"
	"github.com/trellis/trellis/lib/loss"
	"github.com/trellis/trellis/lib/model"
	"github.com/trellis/trellis/lib/nn"
	"github.com/trellis/trellis/lib/result"
	"github.com/trellis/trellis/lib/scorer"
	"github.com/trellis/trellis/lib/structure"
	"github.com/trellis/trellis/lib/structure/rules"
)

// Rules scores each rule of a binary grammar where it is anchored in the sentence, by the sum of a sparse and a dense score.
// Under SLL it is a CRF over the trees that pruning leaves, and its probabilities are among those.
type Rules struct {
	Sparse  scorer.Rules `optional:"" prefix:"sparse-" help:"add the weights of sparse surface features: true or false"`
	Dense   scorer.Rules `optional:"" prefix:"dense-" help:"add a network's score: true or false"`
	Loss    model.Loss   `help:"normalise whole trees (sll), or ask for a margin"`
	Grammar grammar.Settings
	Tags    guess.Tags `of:"predicted gold" help:"the parts of speech that are its terminals: its own tagger's, or the input's"`
}

func init() {
	model.Register("rules", Rules{
		Sparse:  scorer.Surface{Common: 20, Gain: 30, Dropout: 0.2},
		Loss:    model.SLL,
		Grammar: grammar.Settings{Prune: 2e-3},
		Tags:    guess.PredictedTags,
	})
}

// Layer is the trees.
func (Rules) Layer() corpus.Task { return corpus.Constituency }

// Reads says that only the dense score reads an encoder.
func (h Rules) Reads() (bool, model.Encoder) {
	if h.Dense == nil {
		return false, nil
	}
	return true, encoder.Plain()
}

// Unread says that the sparse score alone needs no Adam.
func (h Rules) Unread() []string {
	if h.Dense == nil {
		return []string{"clip", "decay", "beta2"}
	}
	return nil
}

type rulesOutput struct {
	treeReader
	*forests
	loss          model.Loss
	sparse, dense scorer.RuleScorer // Either may be nil. With neither, the model is the PCFG.
}

// Build declares the grammar and the scorers.
func (h Rules) Build(b *model.Builder, encoder model.Encoder) model.Output {
	switch {
	case h.Loss == model.WLL:
		b.Refuse("the head rules has no local loss: use loss=sll, or the head spans")
	case h.Sparse == nil && h.Dense == nil:
		b.Refuse("the head rules needs sparse=true or dense=true, or nothing scores the rules")
	case !model.Normalises(h.Loss):
		b.WithoutProbabilities()
	}
	o := newRulesOutput(learnGrammar(b, h.Grammar, h.Tags), h.Loss)
	build := func(part scorer.Rules) scorer.RuleScorer {
		if part == nil {
			return nil
		}
		defer b.Enter(part)()
		return part.Build(b, encoder, o.Grammar)
	}
	o.sparse = build(h.Sparse)
	o.dense = build(h.Dense)
	return o
}

func newRulesOutput(f *forests, loss model.Loss) *rulesOutput {
	o := &rulesOutput{forests: f, loss: loss}
	o.treeReader = o.read
	return o
}

func (o *rulesOutput) scorers() []scorer.RuleScorer {
	return slices.DeleteFunc([]scorer.RuleScorer{o.dense, o.sparse}, func(s scorer.RuleScorer) bool { return s == nil })
}

// total adds up the scores of the forest at a place. terms is [scorer][place].
func (o *rulesOutput) total(f *grammar.Forest, terms [][]scorer.ForestScores, place int) []float64 {
	if len(terms) == 0 {
		return o.LogProbabilities(f)
	}
	scores := o.GlueCosts(f)
	for _, term := range terms {
		term[place].Add(scores)
	}
	return scores
}

func (o *rulesOutput) Learn(step model.Step) (float64, error) {
	forests, err := o.of(step.Batch)
	if err != nil {
		return 0, err
	}
	// Each scorer takes its step around the rest, and the innermost call has all their scores.
	var learn func(rest []scorer.RuleScorer, terms [][]scorer.ForestScores) (float64, error)
	learn = func(rest []scorer.RuleScorer, terms [][]scorer.ForestScores) (float64, error) {
		if len(rest) == 0 {
			return o.objective(forests, terms)
		}
		return rest[0].Learn(step, forests, func(own []scorer.ForestScores) (float64, error) { return learn(rest[1:], append(terms, own)) })
	}
	return learn(o.scorers(), nil)
}

// objective is the batch's loss. Its gradient goes to the terms.
func (o *rulesOutput) objective(forests []*grammar.Forest, terms [][]scorer.ForestScores) (float64, error) {
	losses := make([]float64, len(forests))
	signals := make([][]float64, len(forests))
	err := structure.Batch(len(forests), func(i int) (err error) {
		f := forests[i]
		objective := ofWhole(o.loss).Objective(f.Space, f.Gold)
		if o.loss == model.Hinge {
			objective = loss.Hinge(f.Space, f.Gold, wrongNodes(f))
		}
		signals[i] = make([]float64, f.Size())
		losses[i], err = objective(o.total(f, terms, i), signals[i])
		return err
	})
	if err != nil {
		return 0, err
	}
	for i := range forests { // in order, so that the sums round the same way in every run
		for _, term := range terms {
			term[i].Back(signals[i])
		}
	}
	return floats.Sum(losses), nil
}

// wrongNodes is the cost of 1 for each part that builds a node that gold lacks (Taskar et al. 2004).
func wrongNodes(f *grammar.Forest) []float64 {
	gold := map[rules.Node]bool{}
	for _, node := range f.Tree(f.Gold) {
		gold[node] = true
	}
	cost := make([]float64, f.Size())
	for i, part := range f.All() {
		if part.Kind != rules.Root && !gold[part.Node] {
			cost[i] = 1
		}
	}
	return cost
}

func (o *rulesOutput) score(b *nn.Batch) (forests []*grammar.Forest, terms [][]scorer.ForestScores, err error) {
	if forests, err = o.of(b); err != nil {
		return nil, nil, err
	}
	for _, s := range o.scorers() {
		term, err := s.Score(b, forests)
		if err != nil {
			return nil, nil, err
		}
		terms = append(terms, term)
	}
	return forests, terms, nil
}

func (o *rulesOutput) read(b *nn.Batch, k int) ([]reading, error) {
	forests, terms, err := o.score(b)
	if err != nil {
		return nil, err
	}
	readings := make([]reading, len(forests))
	return readings, structure.Batch(len(forests), func(i int) (err error) {
		readings[i], err = o.bestTrees(forests[i], o.total(forests[i], terms, i), k)
		return err
	})
}

func (o *rulesOutput) bestTrees(f *grammar.Forest, scores []float64, k int) (r reading, err error) {
	best, err := structure.KBest(f.Space, scores, max(k, 1))
	if err != nil {
		return r, err
	}
	logZ := 0.0
	if k > 0 {
		marginals := make([]float64, len(scores))
		if logZ, err = f.Marginals(scores, marginals); err != nil {
			return r, err
		}
		for node, marginal := range f.NodeMarginals(marginals) {
			if label := o.Label(node.Symbol); label != "" {
				r.mark(corpus.Span{Start: node.Start, End: node.End, Label: label}, marginal)
			}
		}
	}
	for _, tree := range best {
		r.trees = append(r.trees, scorer.Candidate{Phrases: o.Phrases(f.Tree(tree.Parts)), Score: tree.Score - logZ})
	}
	return r, nil
}

func (o *rulesOutput) Anchors(b *nn.Batch) (all []result.Anchor, err error) {
	forests, terms, err := o.score(b)
	if err != nil {
		return nil, err
	}
	f := forests[0]
	sparse := make([]float64, f.Size())
	dense := make([]float64, f.Size())
	if o.dense != nil {
		terms[0][0].Add(dense)
	}
	if o.sparse != nil {
		terms[len(terms)-1][0].Add(sparse)
	}
	marginals := make([]float64, f.Size())
	_, err = f.Marginals(o.total(f, terms, 0), marginals)
	for i, part := range f.All() {
		if part.Kind == rules.Anchored {
			all = append(all, result.Anchor{
				Rule: o.Spell(part.Rule), Start: part.Start, Split: part.Split, End: part.End,
				Sparse: sparse[i], Dense: dense[i], Probability: marginals[i],
			})
		}
	}
	return all, err
}

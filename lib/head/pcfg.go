package head

import (
	"github.com/trellis/trellis/lib/corpus"
	"github.com/trellis/trellis/lib/encoder"
	"github.com/trellis/trellis/lib/grammar"
	"github.com/trellis/trellis/lib/guess"
	"github.com/trellis/trellis/lib/model"
	"github.com/trellis/trellis/lib/nn"
	"github.com/trellis/trellis/lib/scorer"
)

// PCFG is the treebank grammar: each rule's probability is its relative frequency, so it only counts.
// A reranker may choose among its best trees.
type PCFG struct {
	Reranker scorer.Forests `optional:"" help:"what chooses among the best trees"`
	Grammar  grammar.Settings
	Tags     guess.Tags `of:"predicted gold" help:"the parts of speech that are its terminals: its own tagger's, or the input's"`
}

func init() {
	model.Register("pcfg", PCFG{Grammar: grammar.Settings{Siblings: 2, Prune: 2e-3}, Tags: guess.PredictedTags})
}

// Layer is the trees.
func (PCFG) Layer() corpus.Task { return corpus.Constituency }

// Reads says that only the reranker reads an encoder.
func (h PCFG) Reads() (bool, model.Encoder) {
	if h.Reranker == nil {
		return false, nil
	}
	return true, encoder.Plain()
}

// Unread says that counting needs no Adam.
func (h PCFG) Unread() []string {
	if h.Reranker == nil {
		return []string{"rate", "clip", "decay", "beta2"}
	}
	return nil
}

// Build counts the rules, and declares the reranker.
func (h PCFG) Build(b *model.Builder, encoder model.Encoder) model.Output {
	f := learnGrammar(b, h.Grammar, h.Tags)
	if h.Reranker == nil {
		return newRulesOutput(f, model.SLL)
	}
	b.WithoutProbabilities() // The reranker learns under the hinge loss.
	defer b.Enter(h.Reranker)()
	o := &rerankedPCFG{forests: f, reranker: h.Reranker.Build(b, encoder, f.Pruner), shortlists: newMemo[scorer.Shortlist](b)}
	o.treeReader = o.read
	return o
}

type rerankedPCFG struct {
	treeReader
	*forests
	reranker   *scorer.VectorGrammar
	shortlists memo[scorer.Shortlist]
}

// shortlist lists each sentence's best trees. Their forests are large, and are not kept.
func (o *rerankedPCFG) shortlist(b *nn.Batch) ([]*scorer.Shortlist, error) {
	return o.shortlists.of(b, func(e nn.Example) (*scorer.Shortlist, error) {
		forest, err := o.prune(e, b.Random != nil)
		if err != nil {
			return nil, err
		}
		return o.reranker.Shortlist(forest)
	})
}

func (o *rerankedPCFG) Learn(step model.Step) (float64, error) {
	lists, err := o.shortlist(step.Batch)
	if err != nil {
		return 0, err
	}
	return o.reranker.Learn(step, lists)
}

func (o *rerankedPCFG) read(b *nn.Batch, k int) ([]reading, error) {
	lists, err := o.shortlist(b)
	if err != nil {
		return nil, err
	}
	scored, err := o.reranker.Score(b, lists)
	return rerank(scored, k), err
}

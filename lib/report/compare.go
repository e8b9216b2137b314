package report

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"

	"github.com/trellis/trellis/data"
	"github.com/trellis/trellis/lib/corpus"
	"github.com/trellis/trellis/lib/diagnose"
	"github.com/trellis/trellis/lib/model"
	"github.com/trellis/trellis/lib/model/tagger"
	"github.com/trellis/trellis/lib/result"
	"github.com/trellis/trellis/lib/store"
	"github.com/trellis/trellis/lib/study"
	"github.com/trellis/trellis/lib/view"
)

// A Comparison is the window network and the BiLSTM, each trained with WLL and with SLL.
type Comparison struct {
	corpus *corpus.Corpus
	seeds  int
	window networks // with the first seed
	bilstm networks
	claims []result.Claim // over all the seeds
}

// networks are one network under each loss.
type networks struct {
	wll        *model.Model
	wordByWord *model.Model // the weights of wll, decoded as in the lecture; nil if the task's tags have no scheme to break
	sll        *model.Model
}

// CorpusOrToy loads CoNLL-2000 or, if that cannot be had, says why on log and loads the synthetic corpus.
func CorpusOrToy(ctx context.Context, log io.Writer) (*corpus.Corpus, error) {
	c, err := data.Load(ctx, "conll2000", corpus.Chunk, log)
	if err == nil || ctx.Err() != nil {
		return c, err
	}
	fmt.Fprintf(log, "CoNLL-2000 cannot be had: %v\nGoing on with toy, a synthetic corpus, whose scores say nothing about real text.\n", err)
	return data.Load(ctx, "toy", corpus.Chunk, log)
}

// Compare trains the four models through the store, without word vectors, with the seeds from 1.
func Compare(ctx context.Context, c *corpus.Corpus, profile model.Profile, seeds int, log io.Writer) (*Comparison, error) {
	if seeds < 1 {
		return nil, errors.New("a comparison needs at least 1 seed")
	}
	comparison := &Comparison{corpus: c, seeds: seeds}
	started := 0
	train := func(recipe model.Recipe) (*model.Model, error) {
		started++
		fmt.Fprintf(log, "[%d/%d] ", started, 4*seeds)
		return store.Obtain(ctx, recipe, c, log)
	}
	both := func(recipe model.Recipe) (n networks, err error) {
		if n.wll, err = train(recipe.With(model.WLL)); err != nil {
			return n, err
		}
		if n.sll, err = train(recipe.With(model.SLL)); err != nil || c.Task == corpus.POS {
			return n, err
		}
		if n.wordByWord, err = study.Redecode(n.wll, c, "constrained=false"); err != nil {
			return n, err
		}
		n.wordByWord.Run.Name = n.wll.Run.Name + ", word by word"
		return n, nil
	}
	// overSeeds adds a network's claims, and gives its models of the first seed.
	overSeeds := func(recipe model.Recipe) (first networks, err error) {
		var scores lossTallies
		for seed := 1; seed <= seeds; seed++ {
			recipe.Seed = uint64(seed)
			n, err := both(recipe)
			if err != nil {
				return first, err
			}
			if seed == 1 {
				first = n
			}
			scores.add(n)
		}
		claims, err := scores.claims(recipe.Preset)
		comparison.claims = append(comparison.claims, claims...)
		return first, err
	}
	var err error
	if comparison.window, err = overSeeds(tagger.Window(profile)); err != nil {
		return nil, err
	}
	if comparison.bilstm, err = overSeeds(tagger.BiLSTM(profile)); err != nil {
		return nil, err
	}
	return comparison, nil
}

// all lists the models, from the most local to the global one.
func (n networks) all() []*model.Model {
	if n.wordByWord == nil {
		return []*model.Model{n.wll, n.sll}
	}
	return []*model.Model{n.wordByWord, n.wll, n.sll}
}

func (c *Comparison) models() []*model.Model { return slices.Concat(c.window.all(), c.bilstm.all()) }

// Runs are the records of the four models. Each WLL model has a second, of its scores when it decodes word by word.
func (c *Comparison) Runs() []result.Run {
	var runs []result.Run
	for _, m := range c.models() {
		runs = append(runs, m.Run)
	}
	return runs
}

// illegalTags counts the dev sentences in which each model breaks its tag scheme.
func (c *Comparison) illegalTags() (view.Section, error) {
	var rows [][]string
	for _, m := range c.models() {
		d, err := diagnose.Measure(m, c.corpus.Dev)
		if err != nil {
			return view.Section{}, err
		}
		rows = append(rows, []string{m.Run.Name, fmt.Sprintf("%.1f", d.Illegal), fmt.Sprintf("%.1f", d.Whole)})
	}
	return view.Section{
		Title: "Illegal tags",
		Text: "A word that takes its own best tag may open a span that is never closed. " +
			"Viterbi, with such moves forbidden, mends that for the same weights. The figures are shares of the dev set's sentences.",
		Views: []view.View{view.Grid([]string{"Model", "Illegal, %", "Wholly right, %"}, rows)},
	}, nil
}

// Page is the report of the comparison, with a table of recorded runs under it.
func (c *Comparison) Page(recorded result.Table) (view.Page, error) {
	common, err := c.commonTags()
	if err != nil {
		return view.Page{}, err
	}
	analyses, err := c.bilstm.sll.Explain([]corpus.Sentence{{Words: corpus.Tokenise("The old man the boats .")}}, 1)
	if err != nil {
		return view.Page{}, err
	}
	contrasts, err := c.contrasts()
	if err != nil {
		return view.Page{}, err
	}
	page := view.Page{
		Title: "Words or sentences? WLL against SLL",
		Intro: "WLL trains a softmax for each word alone. SLL trains a CRF, which normalises over whole tag sequences. " +
			"Here two networks are each trained both ways, from scratch.",
		Sections: []view.Section{
			{Title: "This run", Views: []view.View{view.Compare(c.Runs()...)}},
			{Title: "The gains", Views: []view.View{c.Gains()}},
			{Title: "What SLL learns that WLL cannot", Text: "The window network's score for each tag (a column) after another (a row), among the commonest tags.",
				Views: []view.View{view.Transitions(c.window.sll.Transitions().Only(common))}},
			{Title: "One sentence, and every way to tag it", Text: "The marginals of the BiLSTM with SLL on a garden-path sentence, whose verb is “man”.",
				Views: []view.View{view.Trellis(analyses[0].Tagging)}},
			contrasts,
			{Title: "Our recorded runs, beside the lecture's", Text: "Longer runs with three seeds each, from `trellis table wll-vs-sll`. " +
				"The lecture's WLL decodes word by word, so compare it with the rows of that name.",
				Views: []view.View{view.Table(recorded)}},
		},
	}
	if c.window.wordByWord == nil {
		return page, nil
	}
	page.Intro += " Each WLL model is decoded twice: word by word, as in the lecture, and by the best legal sequence, which is the default."
	illegal, err := c.illegalTags()
	page.Sections = slices.Insert(page.Sections, 2, illegal)
	return page, err
}

// commonTags accepts the dozen tags that the window network with SLL gives most often on the dev set.
func (c *Comparison) commonTags() (func(tag string) bool, error) {
	analyses, err := c.window.sll.Explain(c.corpus.Dev, 1)
	counts := map[string]int{}
	for _, a := range analyses {
		for _, tag := range a.Tags {
			counts[tag]++
		}
		for _, frame := range a.Frames {
			for _, tag := range frame.Tags {
				counts[tag]++
			}
		}
	}
	tags := slices.SortedFunc(maps.Keys(counts), func(a, b string) int { return cmp.Or(counts[b]-counts[a], cmp.Compare(a, b)) })
	return func(tag string) bool { return slices.Contains(tags[:min(12, len(tags))], tag) }, err
}

// contrasts shows short sentences that the two window networks tag differently. A page may be passed on,
// so it quotes the dev set only if its licence allows that.
func (c *Comparison) contrasts() (view.Section, error) {
	section := view.Section{Title: "Where the two losses differ", Text: "Short dev sentences that the two window networks tag differently."}
	quoted := c.corpus
	if !quoted.Open {
		var err error
		if quoted, err = data.Load(context.Background(), "toy", c.corpus.Task, nil); err != nil {
			return section, err
		}
		section.Text = "Sentences that the two window networks tag differently. The licence of " + c.corpus.Name +
			" does not let a page quote it, so these are from toy, a synthetic corpus."
	}
	contrasts, err := diagnose.Contrast(quoted.Dev, 5, c.window.all()[0], c.window.sll)
	section.Views = []view.View{view.Contrasts(contrasts)}
	return section, err
}

package report

import (
	"cmp"
	"context"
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
	"github.com/trellis/trellis/lib/view"
)

// A Comparison is the window network and the BiLSTM, each trained with WLL and with SLL.
type Comparison struct {
	corpus *corpus.Corpus
	models []*model.Model // window WLL, window SLL, BiLSTM WLL, BiLSTM SLL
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

// Compare trains the four models through the store, without word vectors.
func Compare(ctx context.Context, c *corpus.Corpus, profile model.Profile, log io.Writer) (*Comparison, error) {
	comparison := &Comparison{corpus: c}
	for _, recipe := range []model.Recipe{tagger.Window(profile), tagger.BiLSTM(profile)} {
		for _, loss := range []model.Loss{model.WLL, model.SLL} {
			fmt.Fprintf(log, "[%d/4] ", len(comparison.models)+1)
			m, err := store.Obtain(ctx, recipe.With(loss), c, log)
			if err != nil {
				return nil, err
			}
			comparison.models = append(comparison.models, m)
		}
	}
	return comparison, nil
}

// Runs are the records of the four models.
func (c *Comparison) Runs() []result.Run {
	var runs []result.Run
	for _, m := range c.models {
		runs = append(runs, m.Run)
	}
	return runs
}

// Page is the report of the comparison, with a table of recorded runs under it.
func (c *Comparison) Page(recorded result.Table) (view.Page, error) {
	common, err := c.commonTags()
	if err != nil {
		return view.Page{}, err
	}
	analyses, err := c.models[3].Explain([]corpus.Sentence{{Words: corpus.Tokenise("The old man the boats .")}}, 1)
	if err != nil {
		return view.Page{}, err
	}
	contrasts, err := c.contrasts()
	if err != nil {
		return view.Page{}, err
	}
	return view.Page{
		Title: "Words or sentences? WLL against SLL",
		Intro: "WLL trains a softmax for each word alone. SLL trains a CRF, which normalises over whole tag sequences. " +
			"Here two networks are each trained both ways, from scratch.",
		Sections: []view.Section{
			{Title: "This run", Views: []view.View{view.Compare(c.Runs()...)}},
			{Title: "What SLL learns that WLL cannot", Text: "The window network's score for each tag (a column) after another (a row), among the commonest tags.",
				Views: []view.View{view.Transitions(c.models[1].Transitions().Only(common))}},
			{Title: "One sentence, and every way to tag it", Text: "The marginals of the BiLSTM with SLL on a garden-path sentence, whose verb is “man”.",
				Views: []view.View{view.Trellis(analyses[0].Tagging)}},
			contrasts,
			{Title: "The recorded runs, beside the lecture's", Text: "Longer runs with three seeds each, from `trellis table wll-vs-sll`.",
				Views: []view.View{view.Table(recorded)}},
		},
	}, nil
}

// commonTags accepts the dozen tags that the window network with SLL gives most often on the dev set.
func (c *Comparison) commonTags() (func(tag string) bool, error) {
	analyses, err := c.models[1].Explain(c.corpus.Dev, 1)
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
	contrasts, err := diagnose.Contrast(quoted.Dev, 5, c.models[0], c.models[1])
	section.Views = []view.View{view.Contrasts(contrasts)}
	return section, err
}

package modeltest

import (
	"context"
	"testing"

	"github.com/trellis/trellis/lib/corpus"
	"github.com/trellis/trellis/lib/model"
)

// A probe is a head that hands its building to a test. It holds the recipe's own head, so that its settings stay in the tree.
type probe struct {
	Head model.Head `optional:""`
}

type (
	buildKey  struct{}
	buildFunc = func(b *model.Builder, encoder model.Encoder) model.Output
)

func init() { model.Register("probe", probe{}) }

func (probe) Layer() corpus.Task { return "" }

func (probe) Build(b *model.Builder, encoder model.Encoder) model.Output {
	return b.Context.Value(buildKey{}).(buildFunc)(b, encoder)
}

// Build makes a model whose head is a function of the test's, which can then try parts by themselves.
func Build(t *testing.T, r model.Recipe, c *corpus.Corpus, build buildFunc) Trial {
	t.Helper()
	r.Head = probe{r.Head}
	return start(context.WithValue(t.Context(), buildKey{}, build), t, r, c)
}

// Probe is Start, and also gives the head as it was built.
func Probe(t *testing.T, r model.Recipe, c *corpus.Corpus) (m Trial, output model.Output) {
	t.Helper()
	m = Build(t, r, c, func(b *model.Builder, encoder model.Encoder) model.Output {
		output = r.Complete().Head.Build(b, encoder)
		return output
	})
	return m, output
}

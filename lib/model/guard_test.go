package model_test

import (
	"fmt"
	"io"
	"runtime"
	"strings"
	"testing"

	"github.com/gomlx/gomlx/pkg/core/graph"

	"github.com/trellis/trellis/lib/corpus"
	"github.com/trellis/trellis/lib/encoder"
	"github.com/trellis/trellis/lib/head"
	"github.com/trellis/trellis/lib/internal/modeltest"
	"github.com/trellis/trellis/lib/model"
	"github.com/trellis/trellis/lib/model/tagger"
	"github.com/trellis/trellis/lib/nn"
)

// averaging is attention with equal weights. With Leaky, it masks only the padding.
type averaging struct {
	Below model.Encoder
	Leaky bool
}

// misshapen multiplies matrices that do not fit, or claims a size that its vectors lack.
type misshapen struct {
	Below model.Encoder
	Lies  bool
}

type unnamed struct{ encoder.Words }

func init() {
	model.Register("averaging", averaging{})
	model.Register("misshapen", misshapen{})
}

func (a averaging) Build(b *model.Builder) nn.Encoder {
	below := b.Encoder(a.Below)
	return nn.Map(below, below.Size(), func(p *nn.Pass, x *graph.Node) *graph.Node {
		visible := p.SameSentence()
		if a.Leaky {
			visible = graph.BroadcastToShape(graph.InsertAxes(graph.Transpose(p.Filled(), 0, 1), 1), visible.Shape())
		}
		return graph.Einsum("lij,jle->ile", graph.ConvertDType(visible, x.DType()), x)
	})
}

// misshapenLine is where misshapen goes wrong.
var misshapenLine int

func (m misshapen) Build(b *model.Builder) nn.Encoder {
	w := b.Param("w", nn.Zero, 3, 5)
	return nn.Map(b.Encoder(m.Below), 5, func(p *nn.Pass, x *graph.Node) *graph.Node {
		if m.Lies {
			return x
		}
		_, _, line, _ := runtime.Caller(0)
		misshapenLine = line + 2
		return graph.MatMul(x, p.Weights(w))
	})
}

func TestAttentionThatMasksOnlyPaddingIsCaughtBeforeTraining(t *testing.T) {
	toy := modeltest.Toy(t, corpus.POS, 100)
	recipe := tagger.Window(model.Quick).Using("encoder=averaging", "embedding=4")
	modeltest.Start(t, recipe, toy)
	modeltest.Refused(t, recipe.Using("leaky=true"), toy, "the part averaging (encoder): its vectors for a sentence depend on the other sentences")
}

func TestAMistakeInShapesNamesThePartAndTheLine(t *testing.T) {
	recipe := model.Recipe{Encoder: encoder.GRU{Below: misshapen{Below: encoder.Words{Size: 4}}}, Head: head.Chain{}}
	_, _, err := recipe.Start(t.Context(), modeltest.Names(), io.Discard)
	if want := fmt.Sprint("the part misshapen (encoder.below), at guard_test.go:", misshapenLine, ":"); err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got %v, want %q", err, want)
	}
	modeltest.Refused(t, recipe.Using("lies=true"), modeltest.Names(), "the part misshapen (encoder.below) gives an array of shape")
}

func TestAPartThatCannotBeSavedIsRefused(t *testing.T) {
	modeltest.Refused(t, model.Recipe{Encoder: unnamed{}, Head: head.Chain{}}, modeltest.Names(), "model.Register")
	defer func() {
		if cause := fmt.Sprint(recover()); !strings.Contains(cause, "size would not be saved") {
			t.Errorf("got %s", cause)
		}
	}()
	model.Register("hiding", struct{ size int }{1})
}

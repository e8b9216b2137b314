package preset

import (
	"cmp"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/trellis/trellis/lib/corpus"
	"github.com/trellis/trellis/lib/internal/modeltest"
	"github.com/trellis/trellis/lib/model"
)

// withNewLabel is a corpus whose first sentence has a label that toy lacks.
func withNewLabel(t *testing.T, layer corpus.Task) *corpus.Corpus {
	c := modeltest.Toy(t, layer, 12)
	s := &c.Train[0]
	switch layer {
	case corpus.Chunk:
		s.Chunks = []corpus.Span{{Start: 0, End: 1, Label: "NEW"}}
	case corpus.Dependency:
		s.Relations = slices.Clone(s.Relations)
		s.Relations[slices.IndexFunc(s.Heads, func(head int) bool { return head > 0 })] = "new"
	default:
		s.Tree = &corpus.Tree{Label: "TOP", Children: []*corpus.Tree{{Label: "NEW", Children: s.Tree.Children}}}
	}
	return c
}

func TestPresetsTakeANewLabelOrSayWhyNot(t *testing.T) {
	for name, refusal := range map[string]string{
		"huang2015": "", "lample2016": "", "label-embedding-crf": "", "semi-crf": "", "encoder-decoder": "", "beam-tagger": "",
		"biaffine": "", "cheng2016": "", "hashimoto2017": "", "chen2014": "", "stack-lstm": "", "span-crf": "",
		"linear-beam": "takes none", "pcfg": "cannot be fine-tuned", "rnng": "cannot be fine-tuned",
	} {
		recipe := modeltest.Tiny(modeltest.Must(modeltest.Must(Find(name)).Recipe(model.Quick, 1)), "")
		layer := cmp.Or(recipe.Layer(), corpus.Chunk)
		old := modeltest.Start(t, recipe, modeltest.Toy(t, layer, 10))
		tuned, _, err := old.FineTune().Start(t.Context(), withNewLabel(t, layer), io.Discard)
		switch {
		case refusal == "" && err != nil, refusal != "" && (err == nil || !strings.Contains(err.Error(), refusal)):
			t.Errorf("%s: got %v, want %q", name, err, refusal)
		case err == nil && (modeltest.Trial{Model: tuned}).Reopened().Run.Parameters <= old.Run.Parameters:
			t.Errorf("%s has no new weights", name)
		}
	}
}

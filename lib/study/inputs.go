package study

import (
	"context"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/trellis/trellis/data"
	"github.com/trellis/trellis/internal/cache"
	"github.com/trellis/trellis/lib/corpus"
	"github.com/trellis/trellis/lib/model"
	"github.com/trellis/trellis/lib/model/lm"
	"github.com/trellis/trellis/lib/model/tagger"
	"github.com/trellis/trellis/lib/result"
	"github.com/trellis/trellis/lib/store"
)

// Some cells read what another model makes: the vectors of our ranking language model, in a file of this name,
// or predicted tags for a feature that their corpus has no column for.
const rankingFile = "ranking-lm.txt"

// RankingVectors is the setting with which a cell asks for the vectors of our ranking language model.
const RankingVectors = "vectors=ranking-lm"

// makers are the models that make them, and what those learn from.
var makers = struct {
	tagger   func(model.Profile) model.Recipe
	teachers map[corpus.Task]string
	lm       func(model.Profile) model.Recipe
	text     func(context.Context, io.Writer) (*corpus.Corpus, error)
}{
	tagger: func(p model.Profile) model.Recipe {
		return tagger.Window(p).With(model.SLL).Using("vectors=" + data.CommonGloVe)
	},
	teachers: map[corpus.Task]string{corpus.POS: "ewt", corpus.Chunk: "conll2000"},
	lm:       lm.Ranking,
	text:     lm.Text,
}

// inputs are a cell's settings and corpus, with the other models' products in place.
type inputs struct {
	settings, decoding []string
	corpus             *corpus.Corpus
}

// missingLayers lists the layers that the settings name as features, and the corpus lacks.
func missingLayers(settings []string, c *corpus.Corpus) (missing []corpus.Task) {
	for _, setting := range settings {
		features, found := strings.CutPrefix(setting, "features=")
		for _, layer := range []corpus.Task{corpus.POS, corpus.Chunk} {
			if found && slices.Contains(strings.Split(features, ","), string(layer)) && !c.Train[0].Has(layer) {
				missing = append(missing, layer)
			}
		}
	}
	return missing
}

func dependent(settings []string, c *corpus.Corpus) bool {
	return slices.Contains(settings, RankingVectors) || missingLayers(settings, c) != nil
}

func (r *Runner) inputs(ctx context.Context, t task) (in inputs, err error) {
	in.settings, in.decoding = phases(t.settings)
	if in.corpus, err = r.load(ctx, t.column); err != nil {
		return in, err
	}
	for _, layer := range missingLayers(in.settings, in.corpus) {
		if in.corpus, err = r.annotate(ctx, *in.corpus, layer); err != nil {
			return in, err
		}
	}
	if i := slices.Index(in.settings, RankingVectors); i >= 0 {
		path, err := r.learnVectors(ctx)
		in.settings[i] = "vectors=" + path
		return in, err
	}
	return in, nil
}

func (r *Runner) learnVectors(ctx context.Context) (path string, err error) {
	text, err := makers.text(ctx, r.Log)
	if err != nil {
		return "", err
	}
	m, err := store.Obtain(ctx, makers.lm(r.Profile), text, r.Log)
	if err != nil {
		return "", err
	}
	if path, err = cache.Path("vectors", string(r.Profile), rankingFile); err != nil {
		return "", err
	}
	return path, cache.Write(path, m.Vectors().Write)
}

// portable is the run without the tree of its recipe, which the preset and the settings give, and with the name of
// those vectors in the place of their path on this machine.
func portable(run result.Run) result.Run {
	run.Recipe = result.Part{}
	run.Settings = slices.Clone(run.Settings)
	for i, setting := range run.Settings {
		if setting.Key == "vectors" && filepath.Base(setting.Value) == rankingFile {
			run.Settings[i].Value = "ranking-lm"
			run.Name = strings.Replace(run.Name, filepath.Join(run.Profile, rankingFile), "ranking-lm", 1)
		}
	}
	return run
}

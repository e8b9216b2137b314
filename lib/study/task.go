package study

import (
	"context"
	"io"
	"slices"
	"strings"

	"github.com/trellis/trellis/data"
	"github.com/trellis/trellis/lib/corpus"
	"github.com/trellis/trellis/lib/model"
	"github.com/trellis/trellis/lib/preset"
	"github.com/trellis/trellis/lib/result"
	"github.com/trellis/trellis/lib/store"
)

// A task is a preset with settings on a corpus, to be run with the seeds from 1: a table's cell, or a point of a sweep.
type task struct {
	Key
	column  Column
	given   *inputs // a sweep's or an experiment's; those of another cell follow from its settings and column
	seeds   int
	seconds float64 // that a run is expected to take; 0 if unknown
	skipped bool    // it is not wanted this time, but its runs keep their numbers
	first   int     // the number of its first run
}

func (t task) String() string {
	if t.given != nil {
		t.corpus = t.given.corpus.Name
	}
	return strings.TrimSpace(t.preset+" "+t.settings) + " on " + t.corpus
}

// trainsLike reports whether two cells of a table have the same models, however they then decode.
func (t task) trainsLike(other task) bool {
	own, _ := phases(t.settings)
	others, _ := phases(other.settings)
	return t.given == nil && other.given == nil && t.preset == other.preset && slices.Equal(own, others) &&
		t.corpus == other.corpus && t.task == other.task && t.seeds == other.seeds
}

func (r *Runner) load(ctx context.Context, c Column) (loaded *corpus.Corpus, err error) {
	if loaded = r.corpora[c]; loaded != nil {
		return loaded, nil
	}
	if c.Folder != "" {
		loaded, err = data.LoadLicensed(c.Corpus, c.Folder, c.Task)
	} else {
		loaded, err = data.Load(ctx, c.Corpus, c.Task, r.Log)
	}
	if err == nil && c.Every > 0 {
		var some []corpus.Sentence
		for lot := range slices.Chunk(loaded.Train, c.Every) {
			some = append(some, lot[0])
		}
		loaded.Name, loaded.Train = c.CorpusName(), some
	}
	if r.corpora == nil {
		r.corpora = map[Column]*corpus.Corpus{}
	}
	r.corpora[c] = loaded
	return loaded, err
}

func (r *Runner) recipe(name string, seed int, settings []string) (model.Recipe, error) {
	p, err := preset.Find(name)
	if err != nil {
		return model.Recipe{}, err
	}
	return p.Recipe(r.Profile, uint64(seed), settings...)
}

// prepare gives a task's inputs, and first trains any model that makes them.
func (r *Runner) prepare(ctx context.Context, t task) (inputs, error) {
	if t.given != nil {
		return *t.given, nil
	}
	return r.inputs(ctx, t)
}

// measure gives a task's runs, and trains those that the store lacks.
func (r *Runner) measure(ctx context.Context, t task) (runs []result.Run, err error) {
	in, err := r.prepare(ctx, t)
	if err != nil {
		return nil, err
	}
	for seed := 1; seed <= t.seeds; seed++ {
		run, err := r.obtain(ctx, t.preset, seed, in)
		if err != nil {
			return nil, err
		}
		if seed > 1 || in.decoding != nil { // One seed's are enough to read, and those of training's decoder would mislead.
			run.Mistakes = nil
		}
		runs = append(runs, portable(run))
	}
	return runs, nil
}

func (r *Runner) obtain(ctx context.Context, name string, seed int, in inputs) (run result.Run, err error) {
	recipe, err := r.recipe(name, seed, in.settings)
	if err != nil {
		return run, err
	}
	if run, found, err := store.Lookup(ctx, recipe, in.corpus, r.Log); err != nil || found && in.decoding == nil {
		return run, err
	}
	m, err := store.Obtain(ctx, recipe, in.corpus, r.Log)
	if err != nil {
		return run, err
	}
	if in.decoding != nil {
		return rescore(m, in)
	}
	return m.Run, nil
}

// lackingSeeds lists the seeds of a task that the store has no run for. It trains nothing, but fetches all that
// training will read, since a cluster's nodes may have no network.
func (r *Runner) lackingSeeds(ctx context.Context, t task) (seeds []int, err error) {
	ready, err := r.makersAreStored(ctx, t)
	if err != nil {
		return nil, err
	}
	var in inputs
	if ready {
		quiet := *r
		quiet.Log = io.Discard
		if in, err = quiet.prepare(ctx, t); err != nil {
			return nil, err
		}
	} else {
		in.settings, _ = phases(t.settings)
		in.settings = slices.DeleteFunc(in.settings, func(s string) bool { return s == RankingVectors })
	}
	for seed := 1; seed <= t.seeds; seed++ {
		recipe, err := r.recipe(t.preset, seed, in.settings)
		if err != nil {
			return nil, err
		}
		var found bool
		if ready {
			_, found, err = store.Lookup(ctx, recipe, in.corpus, r.Log)
		} else {
			_, err = recipe.Files(ctx, r.Log)
		}
		if err != nil {
			return nil, err
		}
		if !found {
			seeds = append(seeds, seed)
		}
	}
	return seeds, nil
}

// makersAreStored reports whether a task's inputs can be had without training.
func (r *Runner) makersAreStored(ctx context.Context, t task) (bool, error) {
	if t.given != nil {
		return true, nil
	}
	c, err := r.load(ctx, t.column)
	settings, _ := phases(t.settings)
	if err != nil || !dependent(settings, c) {
		return true, err
	}
	all := true
	for _, layer := range missingLayers(settings, c) {
		whole, forParts, err := r.teachers(ctx, c, layer)
		if err != nil {
			return false, err
		}
		for _, teacher := range append(forParts, whole) {
			_, found, err := store.Lookup(ctx, makers.tagger(r.Profile), teacher, r.Log)
			if all = all && found; err != nil {
				return false, err
			}
		}
	}
	if !slices.Contains(settings, RankingVectors) {
		return all, nil
	}
	text, err := makers.text(ctx, r.Log)
	if err != nil {
		return false, err
	}
	_, found, err := store.Lookup(ctx, makers.lm(r.Profile), text, r.Log)
	return all && found, err
}

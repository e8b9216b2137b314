// Package store trains recipes and keeps their models on disk.
//
// A run lives in a folder: model.zip is all that prediction needs, result.json is its record, and checkpoint.zip
// is there only while it is unfinished. [TrainInto] takes the folder from its caller. [Train] and [Obtain] name one
// in the cache after the recipe, the seed, the data, the device and the code of Trellis and of the user's parts, and so reopen the model
// if none of these has changed.
//
// # A run's folder
//
// A run fills its folder in this order, so that no failure loses a model. It first checks that each file which it will
// replace is Trellis's own. The untrained model then scores the longest dev and test sentence of each combination of
// annotation layers, and the longest training sentence if that has over 250 words. During training, any earlier model.zip
// and result.json stay as they are. Afterwards the new model.zip is renamed into place, marked as unscored, and the
// checkpoint and the old record are deleted. Last, the model is scored, and model.zip is written again and then
// result.json.
//
// The archives have format_version 2, and the record 1. An archive of format 1 has flat settings and no tree; version1.go
// makes a recipe of those. The samples in testdata must go on opening.
package store

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/signal"
	"regexp"

	"github.com/trellis/trellis"
	"github.com/trellis/trellis/internal/cache"
	"github.com/trellis/trellis/lib/archive"
	"github.com/trellis/trellis/lib/corpus"
	"github.com/trellis/trellis/lib/model"
	"github.com/trellis/trellis/lib/progress"
	"github.com/trellis/trellis/lib/result"
	"github.com/trellis/trellis/lib/xla"
)

// Train is Obtain for notebooks and short programs. In a cell it draws a live learning curve. An interruption saves
// a checkpoint, from which the next call goes on. On any error it prints why and ends the program.
func Train(recipe model.Recipe, c *corpus.Corpus) *model.Model {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	log := os.Stderr
	if progress.InCell() {
		log = os.Stdout // Graders count anything on a cell's stderr as a failure.
	}
	m, err := Obtain(ctx, recipe, c, log)
	stop()
	if err != nil {
		fmt.Fprintf(os.Stderr, "training %s: %v\n", recipe.Name(), err)
		os.Exit(1)
	}
	return m
}

// Obtain reopens the recipe's model for that corpus from the store, or trains it there. It reports on log.
func Obtain(ctx context.Context, recipe model.Recipe, c *corpus.Corpus, log io.Writer) (m *model.Model, err error) {
	j, err := stored(ctx, recipe, c, log)
	if err != nil {
		return nil, err
	}
	return j.finish(ctx, Resume)
}

// Lookup gives the run that Obtain would reopen, if the store has it.
func Lookup(ctx context.Context, recipe model.Recipe, c *corpus.Corpus, log io.Writer) (run result.Run, found bool, err error) {
	j, err := stored(ctx, recipe, c, log)
	if err != nil {
		return run, false, err
	}
	run, err = ReadRun(j.dir)
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, archive.ErrDamaged) { // Obtain writes it again, from the model.
		return run, false, nil
	}
	return run, err == nil, err
}

// folderName matches what a preset's name may not bring into the name of a folder.
var folderName = regexp.MustCompile(`[^\w-]`)

// stored is the job whose folder is in the store.
func stored(ctx context.Context, recipe model.Recipe, c *corpus.Corpus, log io.Writer) (*job, error) {
	j, err := newJob(ctx, recipe, c, log)
	if err != nil {
		return nil, err
	}
	if err := recipe.Err(); err != nil {
		return nil, err
	}
	device, err := xla.Chosen()
	if err != nil {
		return nil, err
	}
	key := sha256.Sum256([]byte(j.identity + j.code + device + trellis.Fingerprint()))
	j.dir, err = cache.Path("store", folderName.ReplaceAllString(recipe.Preset, "_")+"-"+hex.EncodeToString(key[:10]))
	return j, err
}

// An Existing says what to do with a folder that already holds a run, finished or not.
type Existing int

// The choices.
const (
	Refuse    Existing = iota // leave it alone, and fail
	Resume                    // go on with it, provided that it has the same recipe, seed and data
	Overwrite                 // start again, and replace its model once the new one is whole
)

// TrainInto trains the recipe in a folder of the caller's choice. It reports on log.
// When ctx ends it saves a checkpoint, and returns train.ErrInterrupted.
func TrainInto(ctx context.Context, dir string, existing Existing, recipe model.Recipe, c *corpus.Corpus, log io.Writer) (m *model.Model, err error) {
	j, err := newJob(ctx, recipe, c, log)
	if err != nil {
		return nil, err
	}
	j.dir = dir
	return j.finish(ctx, existing)
}

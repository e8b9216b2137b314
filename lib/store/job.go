package store

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"time"

	"github.com/trellis/trellis/internal/cache"
	"github.com/trellis/trellis/internal/code"
	"github.com/trellis/trellis/internal/machine"
	"github.com/trellis/trellis/lib/archive"
	"github.com/trellis/trellis/lib/corpus"
	"github.com/trellis/trellis/lib/model"
	"github.com/trellis/trellis/lib/result"
)

// A job is one run, and the folder that it is kept in.
type job struct {
	recipe   model.Recipe
	corpus   *corpus.Corpus
	log      io.Writer
	dir      string
	start    time.Time
	computed time.Duration // the processor time at the start
	dataHash string
	identity string // sums up the recipe, the seed, the corpus and the other files read
	code     string // sums up the source of the user's own parts
	version1 bool   // the run was begun in format 1, and keeps the rules of that release
}

// newJob leaves the identity empty if the recipe has a mistake: a run of format 1 may have begun with a setting
// that its model ignored, and must still resume. Any other use of the job reports the mistake.
func newJob(ctx context.Context, recipe model.Recipe, c *corpus.Corpus, log io.Writer) (j *job, err error) {
	j = &job{recipe: recipe.Complete(), corpus: c, log: log, start: time.Now(), computed: machine.ProcessorTime(), dataHash: c.Hash()}
	identity, mistake := recipe.Identity()
	if mistake != nil {
		return j, nil //nolint:nilerr // See above.
	}
	if j.code, err = code.Hash(recipe.OwnParts()); err != nil {
		return nil, err
	}
	files, err := recipe.Files(ctx, log)
	if err != nil {
		return nil, err
	}
	j.identity, err = hashWithFiles(fmt.Sprintln(identity, j.dataHash, j.schedule().Steps), files)
	return j, err
}

// hashWithFiles is the SHA-256 of a text and then of the content of some files.
func hashWithFiles(text string, files []string) (string, error) {
	hash := sha256.New()
	hash.Write([]byte(text))
	for _, path := range files {
		file, err := os.Open(path)
		if err != nil {
			return "", err
		}
		_, err = io.Copy(hash, file)
		file.Close()
		if err != nil {
			return "", err
		}
	}
	return hex.EncodeToString(hash.Sum(nil)), nil
}

func (j *job) path(file string) string { return filepath.Join(j.dir, file) }

// finish does whatever the folder's run still lacks, and gives its model.
func (j *job) finish(ctx context.Context, existing Existing) (m *model.Model, err error) {
	if err := j.recipe.Err(); err != nil && (existing != Resume || !exists(j.dir)) {
		return nil, err
	}
	unlock, err := j.claim(ctx)
	if err != nil {
		return nil, err
	}
	defer unlock()
	if existing == Resume {
		return j.resume(ctx)
	}
	if err := checkOwnFiles(j.dir); err != nil {
		return nil, err
	}
	switch {
	case existing == Overwrite:
	case exists(j.path(checkpointFile)):
		return nil, fmt.Errorf("%s holds an unfinished run: go on with --resume, or replace it with --overwrite", j.dir)
	case exists(j.path(modelFile)) || exists(j.path(resultFile)):
		return nil, fmt.Errorf("%s already holds a run: choose another folder, or replace it with --overwrite", j.dir)
	}
	return j.train(ctx, nil)
}

// claim waits until the folder is this process's alone, and tidies after any that was killed in it.
func (j *job) claim(ctx context.Context) (unlock func(), err error) {
	unlock, err = cache.Wait(ctx, j.path("run"), func() {
		fmt.Fprintf(j.log, "Waiting for another process, which is at work in %s\n", j.dir)
	})
	if err != nil {
		return nil, err
	}
	for _, file := range []string{modelFile, resultFile, checkpointFile} {
		_ = cache.RemoveLeftovers(j.path(file)) // They only take up room.
	}
	return unlock, nil
}

// resume goes on from the folder's checkpoint, or else reopens its model. A folder has both while one run is
// overwriting another, and then either can be asked for.
func (j *job) resume(ctx context.Context) (m *model.Model, err error) {
	checkpoint, h, err := readCheckpoint(j.path(checkpointFile))
	if err != nil {
		return nil, err
	}
	if checkpoint != nil {
		same, err := j.matches(ctx, h.Identity)
		if err != nil {
			return nil, err
		}
		if same && h.Code != j.code {
			return nil, fmt.Errorf("%s holds an unfinished run whose parts had other code: choose another folder, or replace it with --overwrite", j.dir)
		}
		if same {
			return j.train(ctx, checkpoint)
		}
	}
	if exists(j.path(modelFile)) {
		return j.reopen(ctx)
	}
	if checkpoint != nil {
		return nil, fmt.Errorf("%s is of a run with other settings, seed or data: repeat that run's command, or use another folder", j.path(checkpointFile))
	}
	if err := checkOwnFiles(j.dir); err != nil {
		return nil, err
	}
	return j.train(ctx, nil)
}

// matches reports whether a saved identity is that of this run, as this release or an earlier one sums it up.
func (j *job) matches(ctx context.Context, identity string) (bool, error) {
	if identity == j.identity {
		return true, nil
	}
	adopted, err := j.adoptVersion1(ctx, identity)
	return adopted, cmp.Or(err, j.recipe.Err())
}

// reopen gives the folder's model, and completes the folder if a process stopped after saving that.
func (j *job) reopen(ctx context.Context) (m *model.Model, err error) {
	h, state, err := archive.Read[header](j.path(modelFile))
	if errors.Is(err, archive.ErrDamaged) {
		return nil, fmt.Errorf("%w; delete its folder to train it again", err)
	}
	if err != nil {
		return nil, err
	}
	same, err := j.matches(ctx, h.Identity)
	if err != nil {
		return nil, err
	}
	if !same {
		return nil, fmt.Errorf("%s holds a finished run with other settings, seed or data: choose another folder, or replace it with --overwrite", j.dir)
	}
	if h.Code != j.code {
		return nil, fmt.Errorf("%s holds a finished run whose parts had other code: choose another folder, or replace it with --overwrite", j.dir)
	}
	m, err = open(h.Run, state)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", j.path(modelFile), err)
	}
	fmt.Fprintf(j.log, "%s on %s: already trained (on %s), so it is reloaded\n", h.Run.Name, corpusLabel(h.Run), h.Run.Device)
	if h.Unscored {
		return m, j.complete(m, state)
	}
	if _, err := ReadRun(j.dir); err != nil {
		return m, writeRun(j.dir, h.Run)
	}
	return m, nil
}

func corpusLabel(run result.Run) string {
	if run.Synthetic {
		return run.Corpus + " (synthetic)"
	}
	return run.Corpus
}

package store

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/trellis/trellis/internal/cache"
	"github.com/trellis/trellis/internal/machine"
	"github.com/trellis/trellis/lib/archive"
	"github.com/trellis/trellis/lib/corpus"
	"github.com/trellis/trellis/lib/model"
	"github.com/trellis/trellis/lib/result"
)

// A job is one run, and the folder that it is kept in.
type job[M model.Model] struct {
	recipe   model.Recipe[M]
	corpus   *corpus.Corpus
	log      io.Writer
	dir      string
	start    time.Time
	computed time.Duration // the processor time at the start
	dataHash string
	identity string // sums up the recipe, the seed, the corpus and the other files read
	version1 bool   // the run was begun in format 1, and keeps the rules of that release
}

func newJob[M model.Model](ctx context.Context, recipe model.Recipe[M], c *corpus.Corpus, log io.Writer) (j *job[M], err error) {
	j = &job[M]{recipe: recipe, corpus: c, log: log, start: time.Now(), computed: machine.ProcessorTime(), dataHash: c.Hash()}
	files, err := recipe.Files(ctx, log)
	if err != nil {
		return nil, err
	}
	base := recipe.Basics()
	text := fmt.Sprintf("%s %s %d %q %s %d\n", base.Preset, base.Profile, base.Seed, chosen(recipe.Settings()), j.dataHash, j.schedule().Steps)
	j.identity, err = hashWithFiles(text, files)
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

// chosen sorts the settings and leaves out those at their zero values. A setting that a later release adds thus
// changes no run's identity, and older checkpoints still resume.
func chosen(settings []result.Setting) []result.Setting {
	settings = slices.DeleteFunc(slices.Clone(settings), func(s result.Setting) bool {
		return slices.Contains([]string{"", "0", "false", "none"}, s.Value)
	})
	slices.SortFunc(settings, func(a, b result.Setting) int { return strings.Compare(a.Key, b.Key) })
	return settings
}

func (j *job[M]) path(file string) string { return filepath.Join(j.dir, file) }

// finish does whatever the folder's run still lacks, and gives its model.
func (j *job[M]) finish(ctx context.Context, existing Existing) (m M, err error) {
	unlock, err := j.claim(ctx)
	if err != nil {
		return m, err
	}
	defer unlock()
	if existing == Resume {
		return j.resume(ctx)
	}
	if err := checkOwnFiles(j.dir); err != nil {
		return m, err
	}
	switch {
	case existing == Overwrite:
	case exists(j.path(checkpointFile)):
		return m, fmt.Errorf("%s holds an unfinished run: go on with --resume, or replace it with --overwrite", j.dir)
	case exists(j.path(modelFile)) || exists(j.path(resultFile)):
		return m, fmt.Errorf("%s already holds a run: choose another folder, or replace it with --overwrite", j.dir)
	}
	return j.train(ctx, nil)
}

// claim waits until the folder is this process's alone, and tidies after any that was killed in it.
func (j *job[M]) claim(ctx context.Context) (unlock func(), err error) {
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
func (j *job[M]) resume(ctx context.Context) (m M, err error) {
	checkpoint, identity, err := readCheckpoint(j.path(checkpointFile))
	if err != nil {
		return m, err
	}
	if checkpoint != nil {
		same, err := j.matches(ctx, identity)
		if err != nil {
			return m, err
		}
		if same {
			return j.train(ctx, checkpoint)
		}
	}
	if exists(j.path(modelFile)) {
		return j.reopen(ctx)
	}
	if checkpoint != nil {
		return m, fmt.Errorf("%s is of a run with other settings, seed or data: repeat that run's command, or use another folder", j.path(checkpointFile))
	}
	if err := checkOwnFiles(j.dir); err != nil {
		return m, err
	}
	return j.train(ctx, nil)
}

// matches reports whether a saved identity is that of this run, as this release or an earlier one sums it up.
func (j *job[M]) matches(ctx context.Context, identity string) (bool, error) {
	if identity == j.identity {
		return true, nil
	}
	return j.adoptVersion1(ctx, identity)
}

// reopen gives the folder's model, and completes the folder if a process stopped after saving that.
func (j *job[M]) reopen(ctx context.Context) (m M, err error) {
	h, state, err := archive.Read[header](j.path(modelFile))
	if errors.Is(err, archive.ErrDamaged) {
		return m, fmt.Errorf("%w; delete its folder to train it again", err)
	}
	if err != nil {
		return m, err
	}
	same, err := j.matches(ctx, h.Identity)
	if err != nil {
		return m, err
	}
	if !same {
		return m, fmt.Errorf("%s holds a finished run with other settings, seed or data: choose another folder, or replace it with --overwrite", j.dir)
	}
	m, err = j.recipe.Reopen(h.Run, state)
	if err != nil {
		return m, fmt.Errorf("%s: %w", j.path(modelFile), err)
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

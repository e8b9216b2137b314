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
	"runtime/debug"
	"slices"
	"strings"
	"time"

	"github.com/trellis/trellis"
	"github.com/trellis/trellis/internal/cache"
	"github.com/trellis/trellis/internal/machine"
	"github.com/trellis/trellis/lib/archive"
	"github.com/trellis/trellis/lib/corpus"
	"github.com/trellis/trellis/lib/model"
	"github.com/trellis/trellis/lib/result"
	"github.com/trellis/trellis/lib/train"
	"github.com/trellis/trellis/lib/xla"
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
}

func newJob[M model.Model](ctx context.Context, recipe model.Recipe[M], c *corpus.Corpus, log io.Writer) (*job[M], error) {
	j := &job[M]{recipe: recipe, corpus: c, log: log, start: time.Now(), computed: machine.ProcessorTime(), dataHash: c.Hash()}
	hash, base := sha256.New(), recipe.Basics()
	fmt.Fprintf(hash, "%s %s %d %q %s\n", base.Preset, base.Profile, base.Seed, chosen(recipe.Settings()), j.dataHash)
	files, err := recipe.Files(ctx, log)
	if err != nil {
		return nil, err
	}
	for _, path := range files {
		file, err := os.Open(path)
		if err != nil {
			return nil, err
		}
		_, err = io.Copy(hash, file)
		file.Close()
		if err != nil {
			return nil, err
		}
	}
	j.identity = hex.EncodeToString(hash.Sum(nil))
	return j, nil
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

// finish does whatever the folder's run still lacks, and gives its model.
func (j *job[M]) finish(ctx context.Context, existing Existing) (m M, err error) {
	unlock, err := j.claim(ctx)
	if err != nil {
		return m, err
	}
	defer unlock()
	finished, begun := exists(filepath.Join(j.dir, modelFile)), exists(filepath.Join(j.dir, checkpointFile))
	switch {
	case existing == Refuse && (finished || exists(filepath.Join(j.dir, resultFile))):
		return m, fmt.Errorf("%s already holds a run: choose another folder, or replace it with --overwrite", j.dir)
	case existing == Refuse && begun:
		return m, fmt.Errorf("%s holds an unfinished run: go on with --resume, or replace it with --overwrite", j.dir)
	case existing == Resume && finished:
		return j.reopen()
	}
	m, learner, err := j.recipe.Start(ctx, j.corpus, j.log)
	if err != nil {
		return m, err
	}
	if existing == Overwrite { // Only now, so that a mistake in the settings costs nothing.
		if err := remove(j.dir, resultFile, modelFile, checkpointFile); err != nil {
			return m, err
		}
	}
	if err := j.train(ctx, m, learner, begun && existing == Resume); err != nil {
		return m, err
	}
	if exporter, ok := model.Model(m).(model.Exporter); ok {
		name, write := exporter.Export()
		if err := cache.Write(filepath.Join(j.dir, name), write); err != nil {
			return m, fmt.Errorf("saving %s: %w", name, err)
		}
	}
	state, err := m.State()
	if err != nil {
		return m, err
	}
	if err := archive.Write(filepath.Join(j.dir, modelFile), header{j.identity, *m.Record()}, state); err != nil {
		return m, fmt.Errorf("saving the model: %w", err)
	}
	return m, j.close(*m.Record())
}

// claim waits until the folder is this process's alone, and tidies after any that was killed in it.
func (j *job[M]) claim(ctx context.Context) (unlock func(), err error) {
	unlock, err = cache.Wait(ctx, filepath.Join(j.dir, "run"), func() {
		fmt.Fprintf(j.log, "Waiting for another process, which is at work in %s\n", j.dir)
	})
	if err != nil {
		return nil, err
	}
	for _, file := range []string{modelFile, resultFile, checkpointFile} {
		_ = cache.RemoveLeftovers(filepath.Join(j.dir, file)) // They only take up room.
	}
	return unlock, nil
}

// close takes the last steps of a run whose model is saved.
func (j *job[M]) close(run result.Run) error {
	if err := writeRun(j.dir, run); err != nil {
		return err
	}
	return remove(j.dir, checkpointFile)
}

func (j *job[M]) reopen() (m M, err error) {
	path := filepath.Join(j.dir, modelFile)
	h, state, err := archive.Read[header](path)
	if errors.Is(err, archive.ErrDamaged) {
		return m, fmt.Errorf("%w; delete its folder to train it again", err)
	} else if err != nil {
		return m, err
	}
	if h.Identity != j.identity {
		return m, fmt.Errorf("%s holds a finished run with other settings, seed or data: choose another folder, or replace it with --overwrite", j.dir)
	}
	if m, err = j.recipe.Reopen(h.Run, state); err != nil {
		return m, fmt.Errorf("%s: %w", path, err)
	}
	fmt.Fprintf(j.log, "%s on %s: already trained (on %s), so it is reloaded\n", h.Run.Name, corpusLabel(h.Run), h.Run.Device)
	if _, err := ReadRun(j.dir); err == nil && !exists(filepath.Join(j.dir, checkpointFile)) {
		return m, nil
	}
	return m, j.close(h.Run)
}

// train runs the loop, scores the model and fills in its record.
func (j *job[M]) train(ctx context.Context, m M, learner train.Learner, resumed bool) error {
	device, err := xla.Open()
	if err != nil {
		return err
	}
	base, run := j.recipe.Basics(), m.Record()
	run.FormatVersion, run.Name, run.Commit = result.FormatVersion, j.recipe.Name(), trellis.Commit()
	run.Preset, run.Profile, run.Seed = base.Preset, string(base.Profile), base.Seed
	run.Corpus, run.Synthetic, run.DataHash = j.corpus.Name, j.corpus.Synthetic, j.dataHash
	run.Device, run.Hardware, run.Threads = device.Name, machine.Describe(), machine.Threads()
	run.Started = j.start.UTC()
	run.Notes = slices.Concat(j.corpus.Notes, run.Notes)

	debug.FreeOSMemory() // What was read to start the model need not lie beside the compiler's memory.
	display := newProgress(j.log, *run, resumed)
	defer display.end()
	path := filepath.Join(j.dir, checkpointFile)
	from, identity, err := readCheckpoint(path)
	if err != nil {
		return err
	}
	if from != nil && identity != j.identity {
		return fmt.Errorf("%s is of a run with other settings, seed or data: repeat that run's command, or use another folder", path)
	}
	before := time.Since(j.start)
	history, err := train.Loop{
		Schedule: base.Schedule, Seed: base.Seed, From: from,
		Save:    func(c train.Checkpoint) error { return writeCheckpoint(path, j.identity, *run, c) },
		OnEpoch: display.epoch,
		OnStep: func(done float64) {
			if run.FirstStepSeconds == 0 {
				run.FirstStepSeconds = time.Since(j.start).Seconds()
			}
			display.step(done)
		},
	}.Fit(ctx, learner)
	if err != nil {
		return err
	}
	run.Curve, run.BestEpoch = history.Curve, history.BestEpoch
	run.TrainTokensPerSecond = float64(history.Tokens) / history.StepSeconds
	run.Seconds = before.Seconds() + history.Seconds
	if !resumed {
		run.ProcessorSeconds = (machine.ProcessorTime() - j.computed).Seconds()
	}

	if len(j.corpus.Dev) > 0 {
		dev, err := m.Score(j.corpus.Dev)
		if err != nil {
			return fmt.Errorf("scoring the dev set: %w", err)
		}
		run.Dev = dev.Scores()
		if run.Mistakes, err = mistakes(m, j.corpus, dev); err != nil {
			return fmt.Errorf("predicting the dev set: %w", err)
		}
	}
	if len(j.corpus.Test) > 0 {
		if run.TestCounts, err = m.Score(j.corpus.Test); err != nil {
			return fmt.Errorf("scoring the test set: %w", err)
		}
		run.Test = run.TestCounts.Scores()
	}
	return nil
}

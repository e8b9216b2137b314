package main

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/trellis/trellis/internal/cache"
	"github.com/trellis/trellis/lib/corpus"
	"github.com/trellis/trellis/lib/result"
	"github.com/trellis/trellis/lib/store"
)

const ourName = "Trellis"

// A program is a way to run the trellis command.
type program struct {
	path string
	cold bool // it finds no compiled programs in the cache
}

// ourSides are the program with an empty cache, the same with what that left in the cache, and any baseline.
func (b *bench) ourSides(r *race, f files) []side {
	cold := func(ctx context.Context) (round, error) { return b.commands(ctx, program{b.trellis, true}, r, f) }
	warm := func(ctx context.Context) (round, error) {
		figures, err := b.commands(ctx, program{b.trellis, false}, r, f)
		if err != nil {
			return figures, err
		}
		figures.Sentences, err = b.predictionRate(f.Test)
		figures.CodedSentences = figures.Sentences
		return figures, err
	}
	baseline := func(ctx context.Context) (round, error) { return b.commands(ctx, program{b.baseline, true}, r, f) }
	sides := []side{{Name: ourName + ", cold", run: cold}, {Name: ourName, run: warm}}
	if b.baseline != "" {
		sides = append(sides, side{Name: "baseline", run: baseline})
	}
	return sides
}

// command starts a command line of the program. Each job has a cache folder of its own, which shares the user's downloads
// and keeps that job's compiled programs.
func (b *bench) command(p program, job string) ([]string, error) {
	home := filepath.Join(b.scratch, "homes", job)
	if err := os.MkdirAll(home, 0o755); err != nil {
		return nil, err
	}
	for _, name := range []string{"xla", "data"} {
		shared, err := cache.Path(name)
		if err != nil {
			return nil, err
		}
		if err := os.Symlink(shared, filepath.Join(home, name)); err != nil && !errors.Is(err, fs.ErrExist) {
			return nil, err
		}
	}
	if p.cold {
		if err := os.RemoveAll(filepath.Join(home, "programs")); err != nil {
			return nil, err
		}
	}
	return []string{"env", "TRELLIS_HOME=" + home, p.path}, nil
}

// commands trains, and then predicts one sentence and the test file, each in a process of its own.
func (b *bench) commands(ctx context.Context, p program, r *race, f files) (round, error) {
	settings := fmt.Sprintf("%s epochs=%d", r.Settings, r.Epochs)
	figures, err := b.train(ctx, p, r.Preset, settings, "--task", string(f.Task), "--train", f.train, "--dev", f.dev, "--test", f.test)
	if err != nil {
		return figures, err
	}
	one, oneErr := b.predict(ctx, p, f.one)
	all, allErr := b.predict(ctx, p, f.test)
	figures.LoadSeconds = one.Seconds
	figures.PredictSeconds = all.Seconds
	return figures, errors.Join(oneErr, allErr)
}

func (b *bench) runFolder() string { return filepath.Join(b.scratch, "run") }

// train runs "trellis train" into runFolder.
func (b *bench) train(ctx context.Context, p program, preset, settings string, flags ...string) (round, error) {
	command, err := b.command(p, "train")
	if err != nil {
		return round{}, err
	}
	if err := os.RemoveAll(b.runFolder()); err != nil { // A baseline may not know its format.
		return round{}, err
	}
	command = slices.Concat(command, []string{"train", preset, "--json", "--out", b.runFolder()}, flags)
	for setting := range strings.FieldsSeq(settings) {
		command = append(command, "--set", setting)
	}
	run, spent, err := execute[result.Run](ctx, command...)
	if err != nil {
		return round{}, err
	}
	reading := run.Started.Sub(spent.Start).Seconds()
	r := round{
		Commit: run.Commit, Device: run.Device, Parameters: run.Parameters, Score: run.Test.Main(),
		StepRate: run.TrainTokensPerSecond, FirstStepSeconds: reading + run.FirstStepSeconds, TrainedSeconds: reading + run.Seconds,
		Seconds: spent.Seconds, Megabytes: spent.Megabytes,
	}
	before := 0.0
	for _, point := range run.Curve {
		r.EpochSeconds = append(r.EpochSeconds, point.Seconds-before)
		before = point.Seconds
	}
	return r, nil
}

// predict runs "trellis predict" with the model in runFolder.
func (b *bench) predict(ctx context.Context, p program, path string) (cost, error) {
	command, err := b.command(p, "predict-"+filepath.Base(path))
	if err != nil {
		return cost{}, err
	}
	return spend(ctx, nil, append(command, "predict", b.runFolder(), path)...)
}

// predictionPasses is how often each side predicts the test set. The fastest pass counts.
const predictionPasses = 3

// predictionRate is the sentences a second of the model in runFolder.
func (b *bench) predictionRate(sentences []corpus.Sentence) (rate float64, err error) {
	m, err := store.Open(b.runFolder())
	for pass := 0; pass < predictionPasses && err == nil; pass++ {
		start := time.Now()
		_, err = m.Predict(sentences)
		rate = max(rate, float64(len(sentences))/time.Since(start).Seconds())
	}
	return rate, err
}

// peerSide runs one of the peers' scripts on the files.
func (b *bench) peerSide(name, script string, f files, args ...string) side {
	type printed struct {
		round
		TrainedAt float64 `json:"trained_at"` // in Unix seconds
	}
	return side{Name: name, Peer: true, run: func(ctx context.Context) (round, error) {
		p, spent, err := execute[printed](ctx, append([]string{b.python, peer(script), f.train, f.dev, f.test}, args...)...)
		p.TrainedSeconds = p.TrainedAt - float64(spent.Start.UnixMicro())/1e6
		p.Seconds = spent.Seconds
		p.Megabytes = spent.Megabytes
		return p.round, err
	}}
}

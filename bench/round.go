package main

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"github.com/trellis/trellis/lib/corpus"
	"github.com/trellis/trellis/lib/result"
	"github.com/trellis/trellis/lib/store"
)

// A round is one whole process. Our epochs include scoring the dev set and writing the checkpoint; the peers' do not.
type round struct {
	EpochSeconds     []float64 `json:"epoch_seconds"`
	Score            float64   `json:"score"`
	Seconds          float64   `json:"seconds"`
	Megabytes        float64   `json:"megabytes"`
	FirstStepSeconds float64   `json:"first_step_seconds,omitzero"`
	StepRate         float64   `json:"step_tokens_per_s,omitzero"` // ours, without the dev set and the checkpoint
	Sentences        float64   `json:"sentences_per_s,omitzero"`   // tagged or parsed, once compiled
	LoadSeconds      float64   `json:"load_seconds,omitzero"`      // ours, of a process that loads the model and tags one sentence
}

func (r round) training() (seconds float64) {
	for _, epoch := range r.EpochSeconds {
		seconds += epoch
	}
	return seconds
}

// rate is the tokens a second, given those of an epoch. steadyRate leaves out the first epoch, which compiles.
func (r round) rate(tokens int) float64 { return float64(tokens*len(r.EpochSeconds)) / r.training() }
func (r round) steadyRate(tokens int) float64 {
	return float64(tokens) / median(r.EpochSeconds[1:], itself)
}

// stepRate counts the same work on both sides: the steps alone, with compiling.
func (r round) stepRate(tokens int) float64 { return cmp.Or(r.StepRate, r.rate(tokens)) }

func (b *bench) runFolder() string { return filepath.Join(b.scratch, "run") }

// train runs "trellis train" in a process of its own, into runFolder.
func (b *bench) train(ctx context.Context, preset, settings string, flags ...string) (r round, run result.Run, err error) {
	command := append([]string{b.trellis, "train", preset, "--json", "--overwrite", "--out", b.runFolder()}, flags...)
	for setting := range strings.FieldsSeq(settings) {
		command = append(command, "--set", setting)
	}
	run, spent, err := execute[result.Run](ctx, command...)
	if err != nil {
		return r, run, err
	}
	b.Commit = run.Commit
	r = round{Seconds: spent.Seconds, Megabytes: spent.Megabytes, FirstStepSeconds: run.Started.Sub(spent.Start).Seconds() + run.FirstStepSeconds}
	r.StepRate = run.TrainTokensPerSecond
	for _, point := range run.Curve {
		r.EpochSeconds = append(r.EpochSeconds, point.Seconds-r.training())
	}
	return r, run, nil
}

// runPeer runs one of the peers' scripts in a process of its own.
func (b *bench) runPeer(ctx context.Context, script string, args ...string) (round, error) {
	r, spent, err := execute[round](ctx, append([]string{b.python, peer(script)}, args...)...)
	r.Seconds, r.Megabytes = spent.Seconds, spent.Megabytes
	return r, err
}

// predictionRate is the sentences a second of the model in runFolder on its second pass over them, as the first compiles.
func (b *bench) predictionRate(sentences []corpus.Sentence) (rate float64, err error) {
	m, err := store.Open(b.runFolder())
	for pass := 0; pass < 2 && err == nil; pass++ {
		start := time.Now()
		_, err = m.Predict(sentences)
		rate = float64(len(sentences)) / time.Since(start).Seconds()
	}
	return rate, err
}

// beside is a row with the median of our rounds and, for each peer that has the figure, its median and their ratio.
func beside(name string, decimals int, figure func(round) float64, ours []round, peers ...[]round) []string {
	own := median(ours, figure)
	row := []string{name, fmt.Sprintf("%.*f", decimals, own)}
	for _, rounds := range peers {
		if theirs := median(rounds, figure); theirs == 0 {
			row = append(row, "", "")
		} else {
			row = append(row, fmt.Sprintf("%.*f", decimals, theirs), fmt.Sprintf("%.2f", own/theirs))
		}
	}
	return row
}

// sameAccuracy fails if our score is more than a point under a peer's, since our speed would then say nothing.
func sameAccuracy(ours, theirs round) error {
	if ours.Score < theirs.Score-1 {
		return fmt.Errorf("our model scores %.2f, and the peer's %.2f", ours.Score, theirs.Score)
	}
	return nil
}

package main

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/trellis/trellis/lib/result"
)

// A round is one whole process. Our epochs include scoring the dev set and writing the checkpoint; the peers' do not.
type round struct {
	EpochSeconds     []float64 `json:"epoch_seconds"`
	Score            float64   `json:"score"`
	Seconds          float64   `json:"seconds"`
	Megabytes        float64   `json:"megabytes"`
	FirstStepSeconds float64   `json:"first_step_seconds,omitzero"`
	StepRate         float64   `json:"step_tokens_per_s,omitzero"` // ours, without the dev set and the checkpoint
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
	r = round{Seconds: spent.seconds, Megabytes: spent.megabytes, FirstStepSeconds: run.Started.Sub(spent.start).Seconds() + run.FirstStepSeconds}
	r.StepRate = run.TrainTokensPerSecond
	for _, point := range run.Curve {
		r.EpochSeconds = append(r.EpochSeconds, point.Seconds-r.training())
	}
	return r, run, nil
}

// beside is a row with our figure and, unless it is 0, the peer's and their ratio.
func beside(name string, decimals int, ours, theirs float64) []string {
	if theirs == 0 {
		return []string{name, fmt.Sprintf("%.*f", decimals, ours), "", ""}
	}
	return []string{name, fmt.Sprintf("%.*f", decimals, ours), fmt.Sprintf("%.*f", decimals, theirs), fmt.Sprintf("%.2f", ours/theirs)}
}

// Package train is the one training loop, with its batches and checkpoints. It knows nothing of networks:
// it drives a Learner.
//
// Every random choice of a run comes from a source that is made from the seed, the epoch and the step.
// So the same seed gives the same weights, and a resumed run ends exactly where an unbroken one does.
package train

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"time"

	"github.com/trellis/trellis/lib/result"
)

// A Learner is a model with its training data and its optimiser.
type Learner interface {
	// Batches deals the training set into the batches of one epoch.
	Batches(tokens int, rng *rand.Rand) []Grid
	// Step learns from one batch, and returns the sum of its losses.
	Step(batch Grid, rate float64, rng *rand.Rand) (loss float64, err error)
	// Evaluate scores the model as it stands, on data that it does not learn from. More is better.
	Evaluate() (float64, error)
	// Weights copies what the model has learned.
	Weights() ([]Array, error)
	// Moments gives what the optimiser has learned. That need hold only until the next Step.
	Moments() ([]Array, error)
	// Restore copies those back. With no moments, the optimiser stays as it is.
	Restore(weights, moments []Array) error
}

// A Loop trains a Learner.
type Loop struct {
	Schedule
	Seed uint64

	// Checkpoint is the file that holds the run after each epoch and after an interruption; "" keeps none.
	// If the file exists, the run goes on from it.
	Checkpoint string
	// Identity sums up the settings and the data. A checkpoint of another identity is refused.
	Identity string

	OnStep  func(done float64)         // if set, hears the share of the run that is done
	OnEpoch func(curve []result.Point) // if set, hears the learning curve so far
}

// A History is how far a run has come.
type History struct {
	Curve       []result.Point `json:"curve"`
	BestEpoch   int            `json:"best_epoch"`   // from 1
	Tokens      int            `json:"tokens"`       // learned from, over all epochs
	StepSeconds float64        `json:"step_seconds"` // spent in Step
	Seconds     float64        `json:"seconds"`
}

// ErrInterrupted is what Fit returns, after saving a checkpoint, when its context ends.
var ErrInterrupted = errors.New("training was interrupted")

// Fit trains the learner, and leaves it with the weights of its best epoch.
func (l Loop) Fit(ctx context.Context, learner Learner) (History, error) {
	run := &run{Loop: l, learner: learner, position: position{Identity: l.Identity}}
	if err := run.resume(); err != nil {
		return History{}, err
	}
	run.start = time.Now().Add(-time.Duration(run.Seconds * float64(time.Second)))
	steps := len(learner.Batches(l.Batch, run.source(0, -1)))
	if steps == 0 {
		return History{}, errors.New("there is nothing to train on")
	}
	for length := l.length(steps); !run.over(length); {
		if err := run.epoch(ctx, length); err != nil {
			return run.History, err
		}
		if err := run.score(); err != nil {
			return run.History, err
		}
		if !run.over(length) {
			if err := run.save(); err != nil {
				return run.History, err
			}
		}
	}
	return run.History, learner.Restore(run.best, nil)
}

// A run is a Loop under way.
type run struct {
	Loop
	position
	learner Learner
	best    []Array
	start   time.Time
}

// source is the random source of one step; step -1 shuffles the epoch.
func (r *run) source(epoch, step int) *rand.Rand {
	return rand.New(rand.NewPCG(r.Seed, uint64(epoch+1)<<32|uint64(step+1)))
}

func (r *run) over(length float64) bool {
	epochs := len(r.Curve)
	return float64(epochs) >= length || r.Patience > 0 && epochs-r.BestEpoch >= r.Patience
}

// epoch takes the steps that the current epoch still lacks.
func (r *run) epoch(ctx context.Context, length float64) error {
	epoch := len(r.Curve)
	batches := r.learner.Batches(r.Batch, r.source(epoch, -1))
	for ; r.Step < len(batches); r.Step++ {
		done := (float64(epoch) + (float64(r.Step)+0.5)/float64(len(batches))) / length
		if done >= 1 {
			break
		}
		if ctx.Err() != nil {
			if err := r.save(); err != nil {
				return err
			}
			return ErrInterrupted
		}
		start := time.Now()
		loss, err := r.learner.Step(batches[r.Step], r.rate(done), r.source(epoch, r.Step))
		if err == nil && (math.IsNaN(loss) || math.IsInf(loss, 0)) {
			err = fmt.Errorf("the loss is %v, so training has diverged: lower the setting rate (now %g)", loss, r.Rate)
		}
		if err != nil {
			return fmt.Errorf("epoch %d, step %d: %w", epoch+1, r.Step+1, err)
		}
		tokens := batches[r.Step].Tokens()
		r.StepSeconds += time.Since(start).Seconds()
		r.Tokens += tokens
		r.EpochLoss += loss
		r.EpochTokens += tokens
		if r.OnStep != nil {
			r.OnStep(done)
		}
	}
	return nil
}

// score closes an epoch, and keeps its weights if no earlier ones were better.
func (r *run) score() error {
	dev, err := r.learner.Evaluate()
	if err != nil {
		return err
	}
	r.Seconds = time.Since(r.start).Seconds()
	r.Curve = append(r.Curve, result.Point{Epoch: len(r.Curve) + 1, Seconds: r.Seconds, Loss: r.EpochLoss / float64(r.EpochTokens), Dev: dev})
	r.Step, r.EpochLoss, r.EpochTokens = 0, 0, 0
	if r.BestEpoch == 0 || dev >= r.Curve[r.BestEpoch-1].Dev {
		r.BestEpoch = len(r.Curve)
		if r.best, err = r.learner.Weights(); err != nil {
			return err
		}
	}
	if r.OnEpoch != nil {
		r.OnEpoch(r.Curve)
	}
	return nil
}

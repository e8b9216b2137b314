// Package train is the one training loop, with its batches. It knows nothing of networks or of files:
// it drives a Learner, and hands its checkpoints to the caller.
//
// Every random choice of a run comes from a source that is made from the seed, the epoch and the step.
// So the same seed gives the same weights, and a resumed run ends exactly where an unbroken one does.
//
// A run's steps are rounded to whole epochs if they make one or more. If they make over 100, dev is scored and a checkpoint
// is saved at most 100 times, at equal intervals.
package train

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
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

	From *Checkpoint // if set, the run goes on from there
	// Save, if set, is given the run after each evaluation but the last, and after an interruption.
	// If a save takes over a second, the next waits ten times as long. The arrays hold only until it returns.
	Save func(Checkpoint) error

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
	run := &run{Loop: l, learner: learner}
	if err := run.resume(); err != nil {
		return History{}, err
	}
	run.start = time.Now().Add(-time.Duration(run.Seconds * float64(time.Second)))
	steps := l.StepsPerEpoch(learner)
	if steps == 0 {
		return History{}, errors.New("there is nothing to train on")
	}
	length := l.length(steps)
	for !run.over(length) {
		if err := run.epoch(ctx, length); err != nil {
			return run.History, err
		}
		if run.Unscored < l.interval(length) && float64(run.epochs()) < length {
			continue
		}
		if err := run.score(); err != nil {
			return run.History, err
		}
		if !run.over(length) && run.saveIsDue() {
			if err := run.save(); err != nil {
				return run.History, err
			}
		}
	}
	return run.History, learner.Restore(run.best, nil)
}

// StepsPerEpoch counts the batches of the first epoch.
func (l Loop) StepsPerEpoch(learner Learner) int {
	return len(learner.Batches(l.Batch, l.source(0, -1)))
}

// A run is a Loop under way.
type run struct {
	Loop
	Position
	learner Learner
	best    []Array
	start   time.Time

	savedAt  time.Time
	saveTook time.Duration
}

// source is the random source of one step; step -1 shuffles the epoch.
func (l Loop) source(epoch, step int) *rand.Rand {
	return rand.New(rand.NewPCG(l.Seed, uint64(epoch+1)<<32|uint64(step+1)))
}

func (r *run) over(length float64) bool {
	scored := r.epochs() - r.Unscored
	return float64(scored) >= length || r.Patience > 0 && scored-r.BestEpoch >= r.Patience
}

// epoch takes the steps that the current epoch still lacks.
func (r *run) epoch(ctx context.Context, length float64) error {
	epoch := r.epochs()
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
	r.Step = 0
	r.Unscored++
	return nil
}

// score adds a point to the curve, and keeps the weights if no earlier ones were better.
func (r *run) score() error {
	dev, err := r.learner.Evaluate()
	if err != nil {
		return err
	}
	r.Seconds = time.Since(r.start).Seconds()
	best := !slices.ContainsFunc(r.Curve, func(earlier result.Point) bool { return earlier.Dev > dev })
	point := result.Point{Epoch: r.epochs(), Seconds: r.Seconds, Loss: r.EpochLoss / float64(r.EpochTokens), Dev: dev}
	r.Position = Position{History: r.History}
	r.Curve = append(r.Curve, point)
	if best {
		r.BestEpoch = point.Epoch
		r.dropBest()
		if r.best, err = r.learner.Weights(); err != nil {
			return err
		}
	}
	if r.OnEpoch != nil {
		r.OnEpoch(r.Curve)
	}
	return nil
}

// dropBest frees a large copy of the weights at once, so that the next copy takes its place in memory.
func (r *run) dropBest() {
	large := slices.ContainsFunc(r.best, func(a Array) bool { return len(a.Values) > 1<<20 })
	r.best = nil
	if large {
		runtime.GC()
	}
}

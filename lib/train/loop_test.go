package train

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

// A walker's one weight depends on every batch, rate and random source, in order, and on its optimiser's momentum.
type walker struct {
	weight, momentum float32
	steps, epochs    int
	scores           []float64 // by epoch; the last repeats
	weights          []float32 // at each evaluation
	after            func(steps int) float64
}

func (w *walker) Batches(tokens int, rng *rand.Rand) []Grid {
	return Pack(slices.Repeat([]int{48}, 10), tokens, rng)
}

func (w *walker) Step(batch Grid, rate float64, rng *rand.Rand) (float64, error) {
	w.momentum = 0.9*w.momentum + rng.Float32() + float32(batch.Places[0].Example)
	w.weight += float32(rate) * w.momentum
	if w.steps++; w.after != nil {
		return w.after(w.steps), nil
	}
	return 1, nil
}

func (w *walker) Evaluate() (float64, error) {
	w.epochs, w.weights = w.epochs+1, append(w.weights, w.weight)
	if w.scores == nil {
		return float64(w.weight), nil
	}
	return w.scores[min(w.epochs, len(w.scores))-1], nil
}

func single(value float32) ([]Array, error) {
	return []Array{{Name: "x", Dims: []int{1}, Values: []float32{value}}}, nil
}

func (w *walker) Weights() ([]Array, error) { return single(w.weight) }
func (w *walker) Moments() ([]Array, error) { return single(w.momentum) }

func (w *walker) Restore(weights, moments []Array) error {
	if w.weight = weights[0].Values[0]; moments != nil {
		w.momentum = moments[0].Values[0]
	}
	return nil
}

func threeEpochs() Loop { return Loop{Schedule: Schedule{Epochs: 3, Batch: 96, Rate: 0.1}, Seed: 7} }

func TestAResumedRunEqualsAnUnbrokenOne(t *testing.T) {
	var whole walker
	want, err := threeEpochs().Fit(t.Context(), &whole)
	if err != nil {
		t.Fatal(err)
	}
	for stop := 1; stop < whole.steps; stop++ {
		for _, killed := range []bool{false, true} {
			loop := threeEpochs()
			loop.Save = func(saved Checkpoint) error {
				loop.From = &saved
				return nil
			}
			ctx, cancel := context.WithCancel(t.Context())
			_, err := loop.Fit(ctx, &walker{after: func(steps int) float64 {
				if steps == stop && killed { // A failed step leaves no checkpoint of its own, as a killed process does not.
					return math.NaN()
				} else if steps == stop {
					cancel()
				}
				return 1
			}})
			cancel()
			if killed && (err == nil || !strings.Contains(err.Error(), "diverged")) || !killed && !errors.Is(err, ErrInterrupted) {
				t.Fatalf("stopping at step %d: %v", stop, err)
			}
			var resumed walker
			got, err := loop.Fit(t.Context(), &resumed)
			if err != nil || resumed.weight != whole.weight || got.Tokens != want.Tokens || len(got.Curve) != 3 || got.Curve[1].Loss != want.Curve[1].Loss {
				t.Fatalf("stopped at step %d: weight %v, want %v; %+v, %v", stop, resumed.weight, whole.weight, got, err)
			}
			if !killed && resumed.steps != whole.steps-stop {
				t.Errorf("stopped at step %d of %d, and then took %d", stop, whole.steps, resumed.steps)
			}
		}
	}
}

func TestEarlyStoppingKeepsTheBestEpoch(t *testing.T) {
	loop := threeEpochs()
	loop.Epochs, loop.Patience = 20, 2
	w := walker{scores: []float64{1, 5, 4, 3, 9}}
	history, err := loop.Fit(t.Context(), &w)
	if err != nil || len(history.Curve) != 4 || history.BestEpoch != 2 || w.weight != w.weights[1] {
		t.Errorf("got %+v, %v, with weight %v of %v", history, err, w.weight, w.weights)
	}
}

func TestStepsSetTheLengthOfARun(t *testing.T) {
	for steps, want := range map[int]int{3: 3, 11: 10, 1000: 1000} {
		var w walker
		if _, err := (Loop{Schedule: Schedule{Steps: steps, Batch: 96, Rate: 0.1}}).Fit(t.Context(), &w); err != nil || w.steps != want {
			t.Errorf("steps=%d: took %d, want %d (%v)", steps, w.steps, want, err)
		}
	}
}

// On a small corpus, the steps make thousands of epochs.
func TestALongRunOfShortEpochsIsScoredAtIntervalsAndResumes(t *testing.T) {
	loop := Loop{Schedule: Schedule{Steps: 5005, Batch: 96, Rate: 0.1}}
	var whole walker
	want, err := loop.Fit(t.Context(), &whole)
	if err != nil || whole.steps != 5005 || whole.epochs > mostEvaluations || want.Curve[len(want.Curve)-1].Epoch != 1001 {
		t.Fatalf("it took %d steps and %d evaluations: %v", whole.steps, whole.epochs, err)
	}
	loop.Save = func(saved Checkpoint) error {
		loop.From = &saved
		return nil
	}
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	_, err = loop.Fit(ctx, &walker{after: func(steps int) float64 {
		if steps == 80 { // between two epochs, and between two evaluations
			cancel()
		}
		return 1
	}})
	if !errors.Is(err, ErrInterrupted) {
		t.Fatal(err)
	}
	var resumed walker
	got, err := loop.Fit(t.Context(), &resumed)
	if err != nil || resumed.weight != whole.weight || resumed.steps != 5005-80 || len(got.Curve) != len(want.Curve) {
		t.Errorf("resumed, it took %d steps to the weight %v, want %v: %v", resumed.steps, resumed.weight, whole.weight, err)
	}
}

func TestASlowSaveWaitsTenTimesItsLength(t *testing.T) {
	for took, want := range map[time.Duration][]int{time.Second: {1, 2, 3, 4, 5, 6, 7, 8, 9}, 2 * time.Second: {1, 5, 9}} {
		synctest.Test(t, func(t *testing.T) {
			var epochs []int
			loop := threeEpochs()
			loop.Epochs = 10
			loop.OnStep = func(float64) { time.Sleep(time.Second) } // An epoch has five steps.
			loop.Save = func(saved Checkpoint) error {
				epochs = append(epochs, saved.epochs())
				time.Sleep(took)
				return nil
			}
			if _, err := loop.Fit(t.Context(), &walker{}); err != nil || !slices.Equal(epochs, want) {
				t.Errorf("saves of %v came after the epochs %v, not %v: %v", took, epochs, want, err)
			}
		})
	}
}

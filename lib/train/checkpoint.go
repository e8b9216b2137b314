package train

import "time"

// A Checkpoint is all that an unfinished run needs to go on.
type Checkpoint struct {
	Position
	Weights []Array
	Moments []Array
	Best    []Array // the weights of the best epoch so far
}

// A Position is the step that a run has reached.
type Position struct {
	History
	Unscored    int     `json:"unscored,omitzero"` // whole epochs since the last point of Curve
	Step        int     `json:"step"`              // the next, in the epoch after those
	EpochLoss   float64 `json:"epoch_loss"`        // summed since the last point of Curve
	EpochTokens int     `json:"epoch_tokens"`      // likewise
}

// epochs counts the whole epochs that are done.
func (p Position) epochs() int {
	if len(p.Curve) == 0 {
		return p.Unscored
	}
	return p.Curve[len(p.Curve)-1].Epoch + p.Unscored
}

// weights spares a second copy if the best weights are the present ones.
func (r *run) weights() ([]Array, error) {
	if r.Step == 0 && r.BestEpoch > 0 && r.BestEpoch == r.epochs() {
		return r.best, nil
	}
	return r.learner.Weights()
}

// saveIsDue keeps slow saves to a tenth of a run's time. On a GPU, saving a transformer can take longer than its epoch.
func (r *run) saveIsDue() bool {
	return r.saveTook <= time.Second || time.Since(r.savedAt) >= 10*r.saveTook
}

func (r *run) save() error {
	if r.Save == nil {
		return nil
	}
	start := time.Now()
	defer func() {
		r.savedAt = time.Now()
		r.saveTook = r.savedAt.Sub(start)
	}()
	weights, err := r.weights()
	if err != nil {
		return err
	}
	moments, err := r.learner.Moments()
	if err != nil {
		return err
	}
	r.Seconds = time.Since(r.start).Seconds()
	return r.Save(Checkpoint{Position: r.Position, Weights: weights, Moments: moments, Best: r.best})
}

func (r *run) resume() error {
	if r.From == nil {
		return nil
	}
	r.Position = r.From.Position
	r.best = r.From.Best
	return r.learner.Restore(r.From.Weights, r.From.Moments)
}

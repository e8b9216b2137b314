package train

import (
	"errors"
	"fmt"
	"io/fs"
	"strings"
	"time"
)

// A position is the header of a checkpoint. Its arrays are named weights/…, moments/… and best/….
type position struct {
	Identity string `json:"identity"`
	History
	Step        int     `json:"step"` // the next, in the epoch after those of Curve
	EpochLoss   float64 `json:"epoch_loss"`
	EpochTokens int     `json:"epoch_tokens"`
}

// weights spares a second copy if the best weights are the present ones.
func (r *run) weights() ([]Array, error) {
	if r.Step == 0 && r.BestEpoch > 0 && r.BestEpoch == len(r.Curve) {
		return r.best, nil
	}
	return r.learner.Weights()
}

func (r *run) save() error {
	if r.Checkpoint == "" {
		return nil
	}
	weights, err := r.weights()
	if err != nil {
		return err
	}
	moments, err := r.learner.Moments()
	if err != nil {
		return err
	}
	var state State
	add := func(folder string, arrays []Array) {
		for _, array := range arrays {
			array.Name = folder + array.Name
			state.Arrays = append(state.Arrays, array)
		}
	}
	add("weights/", weights)
	add("moments/", moments)
	add("best/", r.best)
	r.Seconds = time.Since(r.start).Seconds()
	if err := WriteArchive(r.Checkpoint, r.position, state); err != nil {
		return fmt.Errorf("saving the checkpoint: %w", err)
	}
	return nil
}

func (r *run) resume() error {
	if r.Checkpoint == "" {
		return nil
	}
	saved, state, err := ReadArchive[position](r.Checkpoint)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if errors.Is(err, ErrDamaged) {
		return fmt.Errorf("%w; delete it to start this run again", err)
	}
	if err != nil {
		return err
	}
	if saved.Identity != r.position.Identity {
		return fmt.Errorf("%s is of a run with other settings, seed or data: repeat that run's command, or use another folder", r.Checkpoint)
	}
	within := func(folder string) (arrays []Array) {
		for _, array := range state.Arrays {
			if name, found := strings.CutPrefix(array.Name, folder); found {
				array.Name = name
				arrays = append(arrays, array)
			}
		}
		return arrays
	}
	r.position, r.best = saved, within("best/")
	return r.learner.Restore(within("weights/"), within("moments/"))
}

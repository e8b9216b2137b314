package train

import "math"

// A Schedule says how long to train, and how fast. Every preset has these settings.
type Schedule struct {
	Epochs   int     `set:"epochs" min:"0" help:"passes over the training set; 0 takes as many as make up the steps"`
	Steps    int     `set:"steps" min:"1" help:"the number of updates to aim at when epochs is 0"`
	Batch    int     `set:"batch" min:"1" max:"100000" help:"tokens in a batch"`
	Rate     float64 `set:"rate" min:"0" help:"the peak learning rate, which falls in a straight line to 0"`
	Patience int     `set:"patience" min:"0" help:"stop after this many epochs without a better dev score, even if the rate is still high; 0 never stops early"`
}

const (
	mostEvaluations = 100  // in a run whose length is set by Steps
	warmUp          = 0.02 // the share of a run over which the rate rises
)

// length is the length of a run in epochs. It is a whole number, unless one epoch would already exceed Steps.
func (s Schedule) length(stepsPerEpoch int) float64 {
	if s.Epochs > 0 {
		return float64(s.Epochs)
	}
	epochs := float64(s.Steps) / float64(stepsPerEpoch)
	if epochs < 1 {
		return epochs
	}
	return math.Round(epochs)
}

// interval is the number of epochs from one evaluation to the next, in a run of that length. It is 1 unless Steps
// makes very many epochs of a small corpus, where evaluating and saving after each would take longer than training.
func (s Schedule) interval(length float64) int {
	if s.Epochs > 0 {
		return 1
	}
	return int(math.Ceil(length / mostEvaluations))
}

// Updates is about how many steps a run takes, if no patience ends it early.
func (s Schedule) Updates(stepsPerEpoch int) float64 {
	return s.length(stepsPerEpoch) * float64(stepsPerEpoch)
}

// rate is the learning rate when that share of the run is done.
func (s Schedule) rate(done float64) float64 {
	return s.Rate * min(done/warmUp, (1-done)/(1-warmUp))
}

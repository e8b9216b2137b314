package scorer

import (
	"gonum.org/v1/gonum/blas/gonum"

	"github.com/trellis/trellis/lib/grammar"
	"github.com/trellis/trellis/lib/model"
	"github.com/trellis/trellis/lib/nn"
)

// Rules is a part that scores the anchored rules of a grammar.
type Rules interface {
	// Build builds the encoder, if it reads one, and declares the weights.
	Build(b *model.Builder, encoder model.Encoder, g *grammar.Grammar) RuleScorer
}

// A RuleScorer scores the forests of a batch's places, and learns from them.
type RuleScorer interface {
	// Score gives each place its scores, for decoding.
	Score(b *nn.Batch, forests []*grammar.Forest) ([]ForestScores, error)
	// Learn takes a step. It calls objective once, which calls Back on each place's scores and gives the loss.
	Learn(step model.Step, forests []*grammar.Forest, objective func([]ForestScores) (float64, error)) (float64, error)
}

// ForestScores are the scores of the parts of one forest.
type ForestScores interface {
	// Add adds each part's score.
	Add(scores []float64)
	// Back takes the derivative of the loss by each part's score.
	Back(gradient []float64)
}

// negligibleGradient is the size of a part's gradient under which a scorer ignores it. After an epoch, most are.
const negligibleGradient = 1e-4

var blas gonum.Implementation

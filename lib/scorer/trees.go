package scorer

import (
	"github.com/trellis/trellis/lib/corpus"
	"github.com/trellis/trellis/lib/model"
	"github.com/trellis/trellis/lib/nn"
)

// Trees is a part that scores whole trees with their words. No chart can search under such a score, so it chooses among
// the trees that another model proposes.
type Trees interface {
	Build(b *model.Builder) TreeScorer
}

// A TreeScorer is a Trees that has been built.
type TreeScorer interface {
	// Candidates is how many trees it chooses among.
	Candidates() int
	// Learn takes a step towards the trees of the batch's examples.
	Learn(step model.Step) (float64, error)
	// Rescore replaces the score of each candidate of each of a batch's places.
	Rescore(b *nn.Batch, lists [][]Candidate) error
}

// A Candidate is one tree of a sentence.
type Candidate struct {
	Phrases []corpus.Span // as task.Phrases lists them
	Score   float64
}

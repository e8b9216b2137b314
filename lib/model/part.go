package model

import (
	"context"
	"io"

	"github.com/trellis/trellis/lib/corpus"
	"github.com/trellis/trellis/lib/metric"
	"github.com/trellis/trellis/lib/nn"
	"github.com/trellis/trellis/lib/result"
)

// A Part is a plain struct of settings and other parts, or a slice of parts. See [Register].
type Part any

// An Encoder is a part that turns words into vectors. One that reads the vectors of another calls that field Below.
type Encoder interface {
	// Build declares the encoder's weights. It builds the encoders that it holds by b.Encoder.
	Build(b *Builder) nn.Encoder
}

// A Head is the part that predicts a structure.
type Head interface {
	// Layer is the annotation that it learns, or "" if it takes that of its corpus.
	Layer() corpus.Task
	// Build calls b.Learn with its task, builds the encoder by b.Encoder, and declares its own weights.
	Build(b *Builder, encoder Encoder) Output
}

// An Output is a head that has been built. A batch's Places index Builder.Examples in Learn, and Batch.Examples always.
type Output interface {
	// Learn takes one step, and returns the sum of the batch's losses.
	Learn(step Step) (float64, error)
	// Decode answers the example at each of the batch's Places. With k = 0 it gives only the best structure;
	// with k = 1 its probabilities too; with more, that many alternatives. Several calls may run at once.
	Decode(b *nn.Batch, k int) ([]result.Analysis, error)
}

// A Step is one update of the weights.
type Step struct {
	Batch   *nn.Batch
	Adam    *nn.Adam
	Rate    float64
	Planned float64 // about how many steps the run takes
}

// Descend steps down a loss in the graph: the first result of c.
func (s Step) Descend(c *nn.Computation) (float64, error) { return s.Adam.Step(c, s.Batch, s.Rate) }

// DescendThrough steps down a loss that plain Go computes from the results of c, such as one from loss.Host.
func (s Step) DescendThrough(c *nn.Computation, loss func(scores, gradient []float32) (float64, error)) (float64, error) {
	return s.Adam.StepThrough(c, s.Batch, s.Rate, loss)
}

// Within reports whether the step is in that first share of the run.
func (s Step) Within(share float64) bool { return float64(s.Adam.Steps()) < share*s.Planned }

// An Annotator gives sentences a layer that a model reads and plain text lacks, such as parts of speech.
type Annotator interface {
	// Annotate changes a sentence by giving it new slices, never by writing into those that it has.
	Annotate(s *corpus.Sentence) error
}

// What a part, an Output or an Annotator may also be.
type (
	// A FileReader is a part that reads files in training. Their contents are part of a run's identity.
	// Files finds the settings that the model does not read at their zero values.
	FileReader interface {
		Files(ctx context.Context, log io.Writer) ([]string, error)
	}
	// A SparseHead is a head that may score without an encoder, so that Set can add or remove one to suit it.
	SparseHead interface {
		// Reads says whether it would read an encoder, and gives the least one that it needs, or nil if it needs none.
		Reads() (reads bool, least Encoder)
	}
	// A CountingHead is a head that does not train by Adam, and so leaves some of the recipe's own settings unread.
	CountingHead interface{ Unread() []string }
	// A Noter tells what a user should know of the sentences given so far.
	Noter interface{ Notes() []string }
	// A SelfScorer is an Output that predicts no annotation, and so scores sentences in its own way.
	SelfScorer interface {
		Score(sentences []corpus.Sentence) (metric.Tally, error)
	}
)

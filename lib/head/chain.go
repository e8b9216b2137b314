package head

import (
	"errors"
	"math"
	"slices"
	"strconv"

	. "github.com/gomlx/gomlx/pkg/core/graph"

	"github.com/trellis/trellis/lib/corpus"
	"github.com/trellis/trellis/lib/guess"
	"github.com/trellis/trellis/lib/loss"
	"github.com/trellis/trellis/lib/model"
	"github.com/trellis/trellis/lib/nn"
	"github.com/trellis/trellis/lib/result"
	"github.com/trellis/trellis/lib/scorer"
	"github.com/trellis/trellis/lib/structure"
	"github.com/trellis/trellis/lib/structure/chain"
)

// Chain scores each tag of each word. Under a global loss it scores the moves between tags too, and under SLL it is
// a linear-chain CRF. Under WLL every legal move scores 0.
//
// A tag's score is the sum of a linear layer over the encoder, of sparse features, and of phrase vectors: whichever it has.
type Chain struct {
	Top         scorer.Hidden `when:"encoder!=none"`
	Sparse      scorer.Sparse
	Phrases     scorer.PhraseVectors
	Transitions scorer.Transitions `when:"loss!=wll|transitions=embedding" help:"where the scores of moves come from"`
	Loss        model.Loss         `help:"normalise each word alone (wll) or whole sentences (sll), or ask for a margin"`
	Scheme      corpus.Scheme      `of:"iob2 iobes" help:"how the model writes spans as tags, whatever the files use"`
	Decoding    Decoding           `set:"constrained" when:"loss=wll" help:"decode by Viterbi with illegal moves forbidden; false takes each word's best tag, as the lecture does"`
	Stacked     bool               `when:"encoder=none" help:"a second chain also reads the tags that the first predicts"`
}

// Decoding says how a chain that was trained under WLL chooses its tags. As a setting it is constrained=true or false.
type Decoding bool

// The ways to decode.
const (
	Constrained Decoding = false // the best legal sequence
	WordByWord  Decoding = true  // each word's best tag, which may break the scheme
)

// MarshalText writes whether it is Constrained.
func (d Decoding) MarshalText() ([]byte, error) {
	return strconv.AppendBool(nil, d == Constrained), nil
}

// UnmarshalText reads what MarshalText wrote.
func (d *Decoding) UnmarshalText(text []byte) error {
	constrained, err := strconv.ParseBool(string(text))
	if err != nil {
		return errors.New("expected true or false")
	}
	*d = Decoding(!constrained)
	return nil
}

// UsualChain is a chain over IOBES tags, with a table of transitions.
func UsualChain(loss model.Loss) Chain {
	return Chain{
		Top:         scorer.Hidden{Activation: nn.TanhActivation},
		Sparse:      scorer.NoTemplates(),
		Transitions: scorer.Table{},
		Loss:        loss,
		Scheme:      corpus.IOBES,
	}
}

func init() { model.Register("chain", UsualChain(model.SLL)) }

// Layer is that of the corpus.
func (Chain) Layer() corpus.Task { return "" }

// Reads says that templates can take the place of an encoder.
func (h Chain) Reads() (bool, model.Encoder) { return sparseOrPlain(h.Sparse) }

type chainOutput struct {
	tagging
	loss      model.Loss
	emissions nn.Encoder
	learned   func(p *nn.Pass) *Node // the scores of moves; nil under WLL
	table     *nn.Param              // those scores, if they are simply a table
	forbidden [][]float32            // -Inf at illegal moves; its last row is the start, and its last column the end
	first     *chainOutput           // nil unless it reads the tags of another chain

	target nn.Input // the gold tags, or the mask of a batch that is partly annotated
	scores *nn.Computation
	moves  *nn.Computation
	losses map[chainLossKind]*nn.Computation // each is compiled only if a batch needs it
}

type chainLossKind struct{ partial, scaled bool }

// Build declares the scorers.
func (h Chain) Build(b *model.Builder, encoder model.Encoder) model.Output {
	if h.Stacked && (encoder != nil || h.Loss != model.WLL && h.Loss != model.SLL) {
		b.Refuse("stacked=true needs encoder=none, and loss=wll or sll")
	}
	t := learnTags(b, h.Scheme, h.Loss)
	o := h.build(b, t, encoder, loadFeatures(b, encoder, h.Sparse, h.Phrases, false))
	t.mayKeep(b)
	guess.ForTagger(b)
	if sparse, alone := o.emissions.(nn.HostEncoder); alone && (o.table != nil || h.Loss == model.WLL) {
		return linearChain{o, sparse}
	}
	return o
}

func (h Chain) build(b *model.Builder, t tagging, encoder model.Encoder, features *scorer.Features) *chainOutput {
	o := &chainOutput{tagging: t, loss: h.Loss, losses: map[chainLossKind]*nn.Computation{}}
	ends := append(slices.Clone(t.tags), "")
	moves := func() func(p *nn.Pass) *Node { return h.Transitions.Build(b, ends) }
	if table, ok := h.Transitions.(scorer.Table); ok {
		moves = func() func(p *nn.Pass) *Node {
			o.table = table.Declare(b, ends)
			return func(p *nn.Pass) *Node { return p.Weights(o.table) }
		}
	}
	var terms []nn.Encoder
	if shared, ok := h.Transitions.(scorer.LabelEmbeddings); ok && encoder != nil {
		vectors := shared.Declare(b, len(t.tags))
		terms = append(terms, vectors.Emissions(b, h.Top.Build(b, encoder)))
		moves = func() func(p *nn.Pass) *Node { return vectors.Moves(b) }
	} else if encoder != nil {
		terms = append(terms, nn.Linear(b.Network, "emissions", h.Top.Build(b, encoder), len(t.tags), nil))
	}
	if features.Any() {
		terms = append(terms, features.OfWords(b, "sparse", len(t.tags)))
	}
	if h.Phrases.Size > 0 {
		terms = append(terms, h.Phrases.Build(b, "phrases", features, len(t.tags)))
	}
	o.emissions = nn.Sum(terms...)
	if h.Stacked {
		o.stackOn(b, h, features)
	}
	if h.Loss != model.WLL {
		leave := b.Enter(h.Transitions)
		b.Axis(append(slices.Clone(t.inherited), ""), ends)
		o.learned = moves()
		leave()
	}
	for _, from := range ends {
		row := make([]float32, len(ends))
		for i, to := range ends {
			if (h.Loss != model.WLL || h.Decoding == Constrained) && !t.task.Allows(from, to) {
				row[i] = float32(math.Inf(-1))
			}
		}
		o.forbidden = append(o.forbidden, row)
	}
	o.scores = b.Computation(func(p *nn.Pass) []*Node {
		c := o.chain(p, o.emissions.Encode(p))
		return []*Node{c.Emissions, c.Transitions, c.Start, c.Stop}
	})
	for _, kind := range []chainLossKind{{false, false}, {false, true}, {true, false}, {true, true}} {
		o.losses[kind] = b.Compute(func(p *nn.Pass) *Node { return o.graphLoss(p, p.Input(&o.target), kind) })
	}
	o.moves = b.Compute(func(p *nn.Pass) *Node { return o.chain(p, nil).Transitions })
	return o
}

// stackOn builds a first chain, whose tags this one reads. The two learn side by side, each from its own loss.
// In training the first predicts under dropout, so that the second meets mistakes even where the first knows
// the sentence by heart.
func (o *chainOutput) stackOn(b *model.Builder, h Chain, features *scorer.Features) {
	h.Stacked = false
	b.Prefix = "first."
	o.first = h.build(b, o.tagging, nil, features)
	b.Prefix = ""
	predict := func(batch *nn.Batch) ([]result.Analysis, error) { return o.first.Decode(batch, 0) }
	o.emissions = nn.Sum(features.OfFirstTags(b, len(o.tags), o.gold, predict), o.emissions)
}

// chain joins the moves to emissions.
func (o *chainOutput) chain(p *nn.Pass, emissions *Node) loss.Chain {
	all := Const(p.Before.Graph(), o.forbidden)
	if o.learned != nil {
		all = Add(all, o.learned(p))
	}
	tags := AxisRange(0, len(o.tags))
	edge := AxisElem(len(o.tags))
	return loss.Chain{
		Sequences:   p.Sequences,
		Emissions:   emissions,
		Transitions: Slice(all, tags, tags),
		Start:       Reshape(Slice(all, edge, tags), -1),
		Stop:        Reshape(Slice(all, tags, edge), -1),
	}
}

func (o *chainOutput) Transitions() (result.Transitions, error) {
	values, err := o.moves.Values(nn.Gridless())
	return o.transitions(slices.Concat(values...)), err
}

func (o *chainOutput) transitions(scores []float32) result.Transitions {
	t := result.Transitions{TagSet: o.tags}
	for from := range slices.Chunk(scores, len(o.tags)) {
		row := make([]float64, len(from))
		nn.Widen(row, from)
		t.Scores = append(t.Scores, row)
	}
	return t
}

func (o *chainOutput) Decode(b *nn.Batch, k int) ([]result.Analysis, error) {
	o.emissions.Feed(b)
	values, err := o.scores.Values(b)
	if err != nil {
		return nil, err
	}
	return o.decode(b, values, k)
}

// decode tags a batch, given the emissions, the transitions, the start and the stop.
func (o *chainOutput) decode(b *nn.Batch, values [][]float32, k int) ([]result.Analysis, error) {
	answers := make([]result.Analysis, len(b.Places))
	return answers, structure.Batch(len(b.Places), func(i int) (err error) {
		place := b.Places[i]
		space := chain.Space{Length: place.Length, Tags: len(o.tags)}
		scores := make([]float64, space.Size())
		emissions, transitions, start, stop := space.Split(scores)
		for word := range place.Length {
			row := emissions[word*space.Tags:][:space.Tags]
			nn.Widen(row, values[0][b.Cell(place, word)*space.Tags:])
			o.task.Restrict(b.Examples[place.Example], word, o.tags, row)
		}
		nn.Widen(transitions, values[1])
		nn.Widen(start, values[2])
		nn.Widen(stop, values[3])
		if err := o.constrain(b.Examples[place.Example], space, scores); err != nil {
			return err
		}
		answers[i].Tagging, err = o.explain(space, scores, k)
		return err
	})
}

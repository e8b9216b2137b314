package head

import (
	"slices"
	"sync/atomic"

	. "github.com/gomlx/gomlx/pkg/core/graph"

	"github.com/trellis/trellis/lib/corpus"
	"github.com/trellis/trellis/lib/loss"
	"github.com/trellis/trellis/lib/model"
	"github.com/trellis/trellis/lib/nn"
	"github.com/trellis/trellis/lib/scorer"
	"github.com/trellis/trellis/lib/task"
)

// Arcs is the graph-based dependency parser: it scores all arcs at once. The local loss stays in the graph, and the
// others go through the host. Relations are always a softmax for each word, given its gold head in training and its
// predicted head later.
type Arcs struct {
	Scorer    scorer.Arcs `help:"what scores an arc"`
	LabelSize int         `set:"label-size" min:"1" max:"4096" help:"the size of the vectors from which relations are scored"`
	Order     int         `min:"1" max:"2" help:"2 also scores adjacent siblings, and needs decoder=eisner"`
	Decoder   TreeDecoder `of:"greedy eisner mst" help:"each word's best head, the best projective tree or the best tree; a global loss trains over the same trees"`
	MinRisk   bool        `set:"min-risk" when:"decoder!=greedy" help:"take the tree with the most heads expected to be right, and not the most probable one"`
	Loss      model.Loss  `help:"normalise each word's heads alone (wll) or whole trees (sll), or ask for a margin"`
	Pretrain  float64     `min:"0" max:"1" when:"loss=hinge" help:"the share of the run that first trains locally"`
	Ensemble  Ensemble    `when:"loss=hinge"`
	Treebank  Treebank
}

// A TreeDecoder names how the scores of arcs become heads.
type TreeDecoder string

// The decoders.
const (
	Greedy TreeDecoder = "greedy" // each word's best head, which may make no tree
	Eisner TreeDecoder = "eisner"
	MST    TreeDecoder = "mst"
)

// UsualArcs is the first-order parser over all trees, under the local loss.
func UsualArcs(arcs scorer.Arcs) Arcs {
	return Arcs{Scorer: arcs, LabelSize: 64, Order: 1, Decoder: MST, Loss: model.WLL, Treebank: usualTreebank}
}

func init() {
	model.Register("graph", UsualArcs(scorer.FeedForward{Hidden: 100, Activation: nn.TanhActivation}))
}

// Layer is the dependencies.
func (Arcs) Layer() corpus.Task { return corpus.Dependency }

// longestForSiblings is the most words in a sentence at order 2, which needs n³ scores.
const longestForSiblings = 300

type arcsOutput struct {
	Arcs
	encoder   nn.Encoder
	relations []string // those of arcs between words, and then those of the root
	roots     int      // where the root's begin
	votes     []votes  // the ensemble's, for each training example

	goldHeads, headMask, headRows, goldRelations, dependents, heads nn.Input

	local      *nn.Computation // the whole loss
	localAmong *nn.Computation // the same, where a word may have any of several heads
	scores     *nn.Computation // arcs; sibling vectors; then, at prediction, the labeller's vectors of dependents and of heads
	labels     *nn.Computation // the relations' scores, from such vectors

	parsed, broken atomic.Int64 // sentences so far under the greedy decoder, and those whose heads were no tree
}

// Build declares the root's vector and the scorers.
func (h Arcs) Build(b *model.Builder, encoder model.Encoder) model.Output {
	reach := task.Reach{Longest: longestForArcs, Projective: h.Decoder == Eisner && h.Loss != model.WLL, Partial: true}
	if h.Order == 2 {
		reach.Longest = longestForSiblings
	}
	if h.Order == 2 && !reach.Projective {
		b.Refuse("order=2 needs decoder=eisner, and a loss other than wll")
	}
	relations := h.Treebank.learn(b, reach, graphAxis)
	o := &arcsOutput{Arcs: h, relations: slices.Concat(relations.Arcs, relations.Roots), roots: len(relations.Arcs)}
	o.encoder = b.Encoder(encoder)
	if h.Ensemble.Members > 0 && h.Loss == model.Hinge && b.Corpus != nil && !b.Sketch {
		o.votes = h.Ensemble.consult(b)
	}
	root := b.Param("root", nn.Uniform(0.1), 1, 1, o.encoder.Size())
	arcs, labeller := h.scorers(b, o.encoder.Size(), len(o.relations))
	siblings := func(_ *nn.Pass, x *Node) *Node { return ScalarZero(x.Graph(), x.DType()) }
	if h.Order == 2 {
		siblings = nn.NewAffine(b.Network, "siblings", o.encoder.Size(), 3*siblingRank).Apply
	}

	// forward gives each opinion of the arcs, and the results that scores lists after them.
	forward := func(p *nn.Pass) (opinions, others []*Node) {
		words := o.encoder.Encode(p)
		heads := scorer.Prepend(p.Weights(root), words)
		opinions = arcs(p, words, heads)
		ofDependents := labeller.Dependent(p, words)
		ofHeads := labeller.Head(p, heads)
		if !p.Training() {
			return opinions, []*Node{siblings(p, words), ofDependents, ofHeads}
		}
		scores := labeller.Score(p, ofDependents, nn.Pick(ofHeads, p.Input(&o.headRows)))
		p.AddLoss(loss.WLL(p.Sequences, scores, p.Input(&o.goldRelations)))
		return opinions, []*Node{siblings(p, words)}
	}
	o.scores = b.Computation(func(p *nn.Pass) []*Node {
		opinions, others := forward(p)
		return append([]*Node{sum(opinions)}, others...)
	})
	local := func(p *nn.Pass, lossOf func(scores *Node) *Node) *Node {
		opinions, _ := forward(p)
		var terms []*Node
		for _, scores := range opinions {
			allowed := Where(scorer.Candidates(p.Sequences), scores, Infinity(scores.Graph(), scores.DType(), -1))
			terms = append(terms, lossOf(allowed))
		}
		return sum(terms)
	}
	o.local = b.Compute(func(p *nn.Pass) *Node {
		return local(p, func(scores *Node) *Node { return loss.WLL(p.Sequences, scores, p.Input(&o.goldHeads)) })
	})
	o.localAmong = b.Compute(func(p *nn.Pass) *Node {
		return local(p, func(scores *Node) *Node { return loss.PartialWLL(p.Sequences, scores, p.Input(&o.headMask)) })
	})
	b.Keeps()
	o.labels = b.Compute(func(p *nn.Pass) *Node { return labeller.Score(p, p.Input(&o.dependents), p.Input(&o.heads)) })
	return o
}

func (h Arcs) scorers(b *model.Builder, size, relations int) (arcs func(p *nn.Pass, words, heads *Node) []*Node, _ scorer.Labeller) {
	defer b.Enter(h.Scorer)()
	many, hasMany := h.Scorer.(scorer.ManyArcs)
	if hasMany {
		arcs = many.BuildEach(b, size)
	} else {
		score := h.Scorer.Build(b, size)
		guard := b.Guard()
		arcs = func(p *nn.Pass, words, heads *Node) []*Node {
			dims := []int{words.Shape().Dim(0), words.Shape().Dim(1), heads.Shape().Dim(0)}
			return []*Node{guard(dims, func() *Node { return score(p, words, heads) })}
		}
	}
	// Opinions that were each normalised alone do not make one distribution when they are added.
	if !model.Normalises(h.Loss) || hasMany && h.Loss == model.WLL {
		b.WithoutProbabilities()
		if h.MinRisk {
			b.Refuse("min-risk needs probabilities, which this model lacks: use loss=sll")
		}
	}
	if own, ok := h.Scorer.(scorer.LabelledArcs); ok {
		return arcs, own.Labeller(b, size, h.LabelSize, relations)
	}
	return arcs, scorer.BilinearLabeller(b, size, h.LabelSize, relations)
}

func sum(terms []*Node) *Node {
	total := terms[0]
	for _, term := range terms[1:] {
		total = Add(total, term)
	}
	return total
}

// relationsFor is the range of the relations that an arc from that head may have.
func (o *arcsOutput) relationsFor(head int) (first, last int) {
	if head == 0 {
		return o.roots, len(o.relations)
	}
	return 0, o.roots
}

package depparser

import (
	"slices"

	"github.com/gomlx/gomlx/pkg/core/graph"

	"github.com/trellis/trellis/lib/loss"
	"github.com/trellis/trellis/lib/model"
	"github.com/trellis/trellis/lib/nn"
	"github.com/trellis/trellis/lib/structure"
	"github.com/trellis/trellis/lib/train"
)

// A graphOutput scores all arcs at once. The local loss stays in the graph; the CRF and the hinge loss go through the
// host. Relations are always a softmax for each word, given its gold head in training and its predicted head later.
type graphOutput struct {
	Config
	reader    reader
	relations []string // those of arcs between words, and then those of the root
	roots     int      // where the root's begin
	votes     []votes

	goldHeads, headRows, goldRelations, dependents, heads nn.Input

	local  *nn.Computation // the whole loss
	scores *nn.Computation // arcs; sibling vectors; then the labeller's vectors of dependents and of heads or, in training, the rest of the loss
	labels *nn.Computation // the relations' scores, from such vectors
}

func (b builder) graph() (*graphOutput, error) {
	r, err := b.reader()
	if err != nil {
		return nil, err
	}
	n := b.network
	o := &graphOutput{Config: b.Config, reader: r, votes: b.votes, relations: slices.Concat(b.relations.Arcs, b.relations.Roots), roots: len(b.relations.Arcs)}
	root, arcs, labeller := n.Param("root", nn.Uniform(0.1), 1, 1, r.size), b.arcs(r.size), b.labeller(r.size, len(o.relations))
	sibling := func(_ *nn.Pass, x *graph.Node) *graph.Node { return graph.ScalarZero(x.Graph(), x.DType()) }
	if b.Order == 2 {
		sibling = nn.NewAffine(n, "siblings", r.size, 3*siblingRank).Apply
	}

	// forward gives the arcScorer's results, and those that scores lists after the arcs.
	forward := func(p *nn.Pass) (views, others []*graph.Node) {
		words, losses := r.read(p)
		heads := prepend(p.Weights(root), words)
		views = arcs(p, words, heads)
		d, h := labeller.dependent(p, words), labeller.head(p, heads)
		if !p.Training() {
			return views, []*graph.Node{sibling(p, words), d, h}
		}
		scores := labeller.score(p, d, nn.Pick(h, p.Input(&o.headRows)))
		return views, []*graph.Node{sibling(p, words), sum(append(losses, loss.WLL(p.Sequences, scores, p.Input(&o.goldRelations))))}
	}
	o.scores = n.Computation(func(p *nn.Pass) []*graph.Node {
		views, others := forward(p)
		return append([]*graph.Node{sum(views)}, others...)
	})
	o.local = n.Computation(func(p *nn.Pass) []*graph.Node {
		views, others := forward(p)
		terms := others[1:]
		for _, view := range views {
			allowed := graph.Where(candidates(p.Sequences), view, graph.Infinity(view.Graph(), view.DType(), -1))
			terms = append(terms, loss.WLL(p.Sequences, allowed, p.Input(&o.goldHeads)))
		}
		return []*graph.Node{sum(terms)}
	})
	o.labels = n.Computation(func(p *nn.Pass) []*graph.Node {
		return []*graph.Node{labeller.score(p, p.Input(&o.dependents), p.Input(&o.heads))}
	})
	return o, nil
}

func sum(terms []*graph.Node) *graph.Node {
	total := terms[0]
	for _, term := range terms[1:] {
		total = graph.Add(total, term)
	}
	return total
}

// slot is where a head of the sentence at a place lies among the 1+steps heads of its lane.
func slot(place train.Place, head int) int {
	if head == 0 {
		return 0
	}
	return place.Start + head
}

func (o *graphOutput) feedGold(b *nn.Batch) {
	heads, rows, relations := make([]int32, b.Cells()), make([]int32, b.Cells()), make([]int32, b.Cells())
	for _, place := range b.Places {
		gold := b.Examples[place.Example]
		for i, head := range gold.Heads {
			first, last := o.relationsFor(head)
			cell := b.Cell(place, i)
			heads[cell], rows[cell] = int32(slot(place, head)), int32(slot(place, head)*b.Lanes+place.Lane)
			relations[cell] = int32(first + slices.Index(o.relations[first:last], gold.Relations[i]))
		}
	}
	b.Ints(&o.goldHeads, heads, b.Steps, b.Lanes)
	b.Ints(&o.headRows, rows, b.Steps, b.Lanes)
	b.Ints(&o.goldRelations, relations, b.Steps, b.Lanes)
}

// relationsFor is the range of the relations that an arc from that head may have.
func (o *graphOutput) relationsFor(head int) (first, last int) {
	if head == 0 {
		return o.roots, len(o.relations)
	}
	return 0, o.roots
}

// learn trains locally before it trains under the hinge loss. While most heads are wrong, the quickest way to lower that
// loss is to give all arcs one score, and a ReLU scorer that has done so is dead for good.
func (o *graphOutput) learn(adam *nn.Adam, b *nn.Batch, rate float64, pretraining bool) (float64, error) {
	o.reader.feed(b)
	o.feedGold(b)
	if o.Loss == model.WLL || o.Loss == model.Hinge && pretraining {
		return adam.Step(o.local, b, rate)
	}
	return adam.StepThrough(o.scores, b, rate, func(scores, gradient []float32) (float64, error) {
		losses := make([]float64, len(b.Places))
		err := structure.Batch(len(b.Places), func(i int) (err error) { // No two sentences share a score.
			losses[i], err = o.treeLoss(o.trees(b, i), scores, gradient)
			return err
		})
		rest := len(scores) - 1
		total := float64(scores[rest])
		for _, value := range losses {
			total += value
		}
		gradient[rest] = 1
		return total, err
	})
}

// treeLoss is one sentence's CRF or hinge loss. It adds the error signal, expected minus gold counts, to gradient.
func (o *graphOutput) treeLoss(t trees, values, gradient []float32) (float64, error) {
	example := t.batch.Examples[t.place.Example]
	gold, err := t.Parts(example.Heads)
	if err != nil {
		return 0, err
	}
	objective := loss.CRF(t, gold)
	if o.Loss == model.Hinge {
		cost := loss.Hamming(t.treeSpace, gold)
		if o.votes != nil {
			o.votes[t.place.Example].discount(cost, example.Heads)
		}
		objective = loss.Hinge(t, gold, cost)
	}
	signal := make([]float64, t.Size())
	value, err := objective(t.scores(values), signal)
	t.backward(values, signal, gradient)
	return value, err
}

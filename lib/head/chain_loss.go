package head

import (
	"math"
	"slices"

	. "github.com/gomlx/gomlx/pkg/core/graph"

	"github.com/trellis/trellis/lib/loss"
	"github.com/trellis/trellis/lib/model"
	"github.com/trellis/trellis/lib/nn"
	"github.com/trellis/trellis/lib/structure/chain"
)

// Learn keeps WLL and SLL in the graph, and takes any other loss through the host.
func (o *chainOutput) Learn(step model.Step) (float64, error) {
	b := step.Batch
	o.emissions.Feed(b)
	if o.loss != model.WLL && o.loss != model.SLL && o.loss != model.Partial {
		objective, err := o.hostLoss(b, o.loss)
		if err != nil {
			return 0, err
		}
		return step.DescendThrough(o.scores, objective)
	}
	partial := slices.ContainsFunc(b.Places, o.isPartial)
	if partial {
		o.feedMask(b, &o.target)
	} else {
		o.feedGold(b, &o.target)
	}
	value, err := step.Descend(o.losses[chainLossKind{partial: partial, scaled: true}])
	if math.IsNaN(value) { // Adam has then changed nothing, so the batch is tried again in log space.
		return step.Descend(o.losses[chainLossKind{partial: partial}])
	}
	return value, err
}

func (o *chainOutput) graphLoss(p *nn.Pass, target *Node, kind chainLossKind) *Node {
	if o.first == nil {
		return o.ownLoss(p, target, kind)
	}
	first := o.first.ownLoss(p, target, kind) // Built first, it has the dropout masks that gave its tags.
	return Add(first, o.ownLoss(p, target, kind))
}

func (o *chainOutput) ownLoss(p *nn.Pass, target *Node, kind chainLossKind) *Node {
	emissions := o.emissions.Encode(p)
	switch {
	case o.loss == model.WLL && kind.partial:
		return loss.PartialWLL(p.Sequences, emissions, target)
	case o.loss == model.WLL:
		return loss.WLL(p.Sequences, emissions, target)
	}
	c := o.chain(p, emissions)
	c.Scaled = kind.scaled
	if kind.partial {
		return loss.PartialSLL(c, target)
	}
	return loss.SLL(c, target)
}

// hostLoss is any loss of a batch, as a function of the results of scores, end to end.
func (o *chainOutput) hostLoss(b *nn.Batch, kind model.Loss) (func(scores, gradient []float32) (float64, error), error) {
	tags := len(o.tags)
	terms := make([]loss.Term, len(b.Places))
	for i, place := range b.Places {
		space := chain.Space{Length: place.Length, Tags: tags}
		terms[i].Sources = make([]int, space.Size())
		for word := range place.Length {
			for tag := range tags {
				terms[i].Sources[space.Emission(word, tag)] = b.Cell(place, word)*tags + tag
			}
		}
		// The transitions, the start and the stop follow the emissions, in the space as in the network's results.
		for shared := range space.Size() - place.Length*tags {
			terms[i].Sources[place.Length*tags+shared] = b.Cells()*tags + shared
		}
		if o.isPartial(place) {
			mask := make([]float64, space.Size())
			o.eachRuledOut(place.Example, func(word, tag int) { mask[space.Emission(word, tag)] = math.Inf(-1) })
			terms[i].Loss = model.Among(kind, space, mask)
			continue
		}
		gold, err := space.Parts(o.numbers[place.Example])
		if err != nil {
			return nil, err
		}
		terms[i].Loss = kind.Objective(space, gold)
	}
	return loss.Host(terms...), nil
}

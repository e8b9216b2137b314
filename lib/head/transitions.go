package head

import (
	"errors"
	"slices"

	"github.com/trellis/trellis/lib/corpus"
	"github.com/trellis/trellis/lib/encoder"
	"github.com/trellis/trellis/lib/model"
	"github.com/trellis/trellis/lib/scorer"
	"github.com/trellis/trellis/lib/task"
	"github.com/trellis/trellis/lib/transition"
)

// ArcStandard is the transition-based dependency parser whose arcs join the top two words of the stack.
// Under SLL it is normalised over its beam, with early update (Andor et al. 2016).
type ArcStandard struct {
	Scorer   scorer.Actions `help:"what scores an action"`
	Loss     model.Loss     `help:"normalise each action alone (wll) or the beam's sequences (sll), or ask each action for a margin"`
	Beam     int            `min:"1" max:"1024" help:"the width of the search; 1 is greedy"`
	Pretrain float64        `min:"0" max:"1" when:"loss=sll" help:"the share of the run that first trains locally, on gold states"`
	Treebank Treebank
}

// ArcHybrid is the one whose left arcs start at the front of the buffer. It has a dynamic oracle, and so can learn in
// the states that its own mistakes lead to.
type ArcHybrid struct {
	Scorer   scorer.Actions `help:"what scores an action"`
	Loss     model.Loss     `help:"normalise each action alone (wll) or the beam's sequences (sll), or ask each action for a margin"`
	Beam     int            `min:"1" max:"1024" help:"the width of the search; 1 is greedy"`
	Explore  bool           `when:"loss!=sll" help:"train on the parser's own states, under the dynamic oracle"`
	Pretrain float64        `min:"0" max:"1" when:"loss=sll|explore=true" help:"the share of the run that first trains locally, on gold states"`
	Treebank Treebank
}

// UsualArcStandard is the greedy parser, under the local loss.
func UsualArcStandard(actions scorer.Actions) ArcStandard {
	return ArcStandard{Scorer: actions, Loss: model.WLL, Beam: 1, Treebank: usualTreebank}
}

// UsualArcHybrid is the greedy parser, under the local loss.
func UsualArcHybrid(actions scorer.Actions) ArcHybrid {
	return ArcHybrid{Scorer: actions, Loss: model.WLL, Beam: 1, Treebank: usualTreebank}
}

func init() {
	model.Register("arc-standard", UsualArcStandard(scorer.FourSlots()))
	model.Register("arc-hybrid", UsualArcHybrid(scorer.FourSlots()))
}

// Layer is the dependencies.
func (ArcStandard) Layer() corpus.Task { return corpus.Dependency }

// Layer is the dependencies.
func (ArcHybrid) Layer() corpus.Task { return corpus.Dependency }

// Reads says that the sparse scorer has no use for an encoder.
func (h ArcStandard) Reads() (bool, model.Encoder) { return ArcHybrid{Scorer: h.Scorer}.Reads() }

// Reads says that the sparse scorer has no use for an encoder.
func (h ArcHybrid) Reads() (bool, model.Encoder) {
	if h.Scorer == (scorer.SparseActions{}) {
		return false, nil
	}
	return true, encoder.Plain()
}

// Build declares the scorer.
func (h ArcStandard) Build(b *model.Builder, encoder model.Encoder) model.Output {
	settings := ArcHybrid{Scorer: h.Scorer, Loss: h.Loss, Beam: h.Beam, Pretrain: h.Pretrain, Treebank: h.Treebank}
	return newTreeSearch(b, settings, encoder, func(r transition.Relations) transition.Parser { return transition.NewArcStandard(r) })
}

// Build declares the scorer.
func (h ArcHybrid) Build(b *model.Builder, encoder model.Encoder) model.Output {
	return newTreeSearch(b, h, encoder, func(r transition.Relations) transition.Parser { return transition.NewArcHybrid(r) })
}

// A treeSearch builds trees by transitions.
type treeSearch struct {
	ArcHybrid // the settings, of either system
	system    transition.Parser
	stepper   scorer.Stepper

	// For each training example:
	gold     [][]int  // the static oracle's actions
	anyLabel [][]bool // whether each of them makes an arc whose relation is not annotated
}

func newTreeSearch(b *model.Builder, h ArcHybrid, encoder model.Encoder, system func(transition.Relations) transition.Parser) *treeSearch {
	if !slices.Contains([]model.Loss{model.WLL, model.SLL, model.Hinge}, h.Loss) {
		b.Refuse("a transition-based parser needs loss=wll, sll or hinge")
	}
	if h.Loss == model.Hinge {
		b.WithoutProbabilities()
	}
	relations := h.Treebank.learn(b, task.Reach{Longest: longestForArcs, Projective: true}, actionAxis, lastActionAxis, subtreeAxis)
	o := &treeSearch{ArcHybrid: h, system: system(relations)}
	for i, s := range b.Gold {
		if err := o.addGold(s, relations); err != nil {
			b.Refuse("training %s: %w", task.Locate(s, i), err)
		}
	}
	defer b.Enter(h.Scorer)()
	parser := scorer.Parser{Parser: o.system, Relations: len(relations.Arcs), Hinge: h.Loss == model.Hinge}
	parser.SelfNormalised = h.Loss == model.SLL
	parser.Explores = h.Explore && h.Loss != model.SLL
	o.stepper = h.Scorer.Build(b, encoder, parser)
	if _, replays := o.stepper.(scorer.Replayer); h.Loss == model.SLL && !replays {
		b.Refuse("this scorer trains locally: use loss=wll or hinge, or the preset andor2016 for sll")
	}
	return o
}

// addGold asks the oracle twice, with the first and with the last relation wherever the tree has none.
// The actions that then differ are those whose label is not known.
func (o *treeSearch) addGold(s corpus.Sentence, relations transition.Relations) error {
	var sequences [2][]int
	for which := range sequences {
		filled := s
		filled.Relations = slices.Clone(s.Relations)
		for word, relation := range s.Relations {
			known := relations.Arcs
			if s.Heads[word] == 0 {
				known = relations.Roots
			}
			if slices.Contains(known, relation) {
				continue
			}
			if o.Loss == model.SLL || o.Explore {
				return errors.New("it has arcs without relations, which need loss=wll and explore=false, or the head graph")
			}
			filled.Relations[word] = known[which*(len(known)-1)]
		}
		var err error
		if sequences[which], err = o.system.Oracle(filled); err != nil {
			return err
		}
	}
	anyLabel := make([]bool, len(sequences[0]))
	for step := range anyLabel {
		anyLabel[step] = sequences[0][step] != sequences[1][step]
	}
	o.gold = append(o.gold, sequences[0])
	o.anyLabel = append(o.anyLabel, anyLabel)
	return nil
}

func (o *treeSearch) beam(score transition.Scorer[transition.Config], width int) transition.Beam[transition.Config] {
	return transition.Beam[transition.Config]{System: o.system, Scorer: score, Width: width, Local: o.Loss != model.SLL}
}

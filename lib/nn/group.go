package nn

import "slices"

// A Group says how some weights learn. The zero Group learns at Adam's rate, with its decay.
type Group struct {
	Speed    float64 // how many times Adam's rate it has; 0 means 1
	WarmUp   int     // the steps over which its speed rises from 0
	OwnDecay bool    // Decay replaces Adam's
	Decay    float64
	Frozen   bool // it gets no gradient, never changes, and is left out of checkpoints
}

// of gives the sizes of the step for a group.
func (s stepSizes) of(g Group) stepSizes {
	if g.OwnDecay {
		s.Shrink = 1 - s.plain*float32(g.Decay)
	}
	if g.Speed != 0 {
		s.Rate *= float32(g.Speed)
		s.Shrink = 1 - (1-s.Shrink)*float32(g.Speed)
	}
	if s.step < g.WarmUp {
		share := float32(s.step) / float32(g.WarmUp)
		s.Rate *= share
		s.Shrink = 1 - (1-s.Shrink)*share
	}
	return s
}

func (n *Network) learnedParams() []*Param {
	return slices.DeleteFunc(slices.Clone(n.params), func(p *Param) bool { return p.group.Frozen })
}

func (n *Network) learnedTables() []*Table {
	return slices.DeleteFunc(slices.Clone(n.tables), func(t *Table) bool { return t.group.Frozen })
}

package transition

// flow is what passes through an entry of a trace on the way to the last beam.
type flow struct {
	weight float64 // the sum of its descendants' weights there
	paths  int     // how many of them have a weight
	node   int     // its index among the update's nodes
}

// signal spreads the weights of the last beam, which sum to zero, back over the actions that led
// to it. A sequence's score is the sum of its actions' scores, so an action's weight is the sum
// over the sequences that pass through it. It costs O(steps·width).
func (t Trace[S]) signal(sentence int, weights []float64) (nodes []Item[S], terms []Term) {
	flows := make([][]flow, len(t))
	for step, beam := range t {
		flows[step] = make([]flow, len(beam))
	}
	last, paths := len(t)-1, 0
	for k, weight := range weights {
		if weight != 0 {
			flows[last][k] = flow{weight: weight, paths: 1}
			paths++
		}
	}
	for step := last; step > 0; step-- {
		for k, e := range t[step] {
			flows[step-1][e.Parent].weight += flows[step][k].weight
			flows[step-1][e.Parent].paths += flows[step][k].paths
		}
	}
	for step, beam := range t {
		for k, e := range beam {
			f := &flows[step][k]
			if f.paths == 0 {
				continue
			}
			parent := None
			if step > 0 {
				parent = flows[step-1][e.Parent].node
			}
			if e.Action != None && f.paths < paths && f.weight != 0 {
				terms = append(terms, Term{parent, e.Action, f.weight})
			}
			if !e.Final && step < last {
				f.node = len(nodes)
				nodes = append(nodes, Item[S]{Sentence: sentence, State: e.State, Step: step, Parent: parent, Action: e.Action})
			}
		}
	}
	if len(terms) == 0 {
		return nil, nil
	}
	return nodes, terms
}

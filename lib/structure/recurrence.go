package structure

import (
	"errors"
	"fmt"
	"sync"

	"github.com/trellis/trellis/lib/structure/internal/vec"
)

// Recurrence is a [Space] stated as a dynamic program: a hypergraph whose nodes are
// the items of a chart, and whose edges are the ways to build an item from earlier ones.
//
//	value(item) = ⊕_{ways} value(left) ⊗ value(right) ⊗ weight(parts)
//
// Each query reads it in another semiring (Goodman 1999, "Semiring parsing"). Ways are
// listed on demand, so time is linear in their number and memory in the number of items.
// Each structure must have exactly one derivation of the last item.
type Recurrence struct {
	// Parts is the number of parts.
	Parts int
	// Items is the number of items. Item Items-1 is the goal: a whole structure.
	Items int
	// Build lists the ways to build an item from items with lower numbers; there may
	// be none. It must list the same ways on every call. Ties go to the earlier way.
	Build func(item int, ways *Ways)
}

// planner is a space that can state itself as a recurrence.
type planner interface{ Plain() Recurrence }

// Size is the number of parts.
func (r Recurrence) Size() int { return r.Parts }

// Plain returns r, so that a type that embeds a Recurrence gets every query from it.
func (r Recurrence) Plain() Recurrence { return r }

// Ways collects the ways to build one item.
type Ways struct {
	recurrence Recurrence
	scores     []float64
	chart      []float64 // the value of each item so far
	item       int
	list       []way
	totals     []float64 // for each way, the values of its items plus the scores of its parts
	parts      []int     // the parts of all the ways, end to end
	err        error
}

// way builds an item from up to two others, and adds Ways.parts[first:last].
type way struct{ left, right, first, last int32 }

// none stands for a missing item in a way.
const none = -1

// Leaf adds a way that needs no other item and uses the given parts.
func (w *Ways) Leaf(parts ...int) { w.add(none, none, 0, parts) }

// Unary adds a way that extends an earlier item with the given parts.
func (w *Ways) Unary(from int, parts ...int) {
	if uint(from) >= uint(w.item) {
		w.refuse(from)
		return
	}
	w.add(from, none, w.chart[from], parts)
}

// Binary adds a way that joins two earlier items and uses the given parts.
func (w *Ways) Binary(left, right int, parts ...int) {
	if uint(left) >= uint(w.item) {
		w.refuse(left)
		return
	}
	if uint(right) >= uint(w.item) {
		w.refuse(right)
		return
	}
	w.add(left, right, w.chart[left]+w.chart[right], parts)
}

func (w *Ways) add(left, right int, total float64, parts []int) {
	first := len(w.parts)
	for _, part := range parts {
		if uint(part) >= uint(len(w.scores)) {
			w.err = fmt.Errorf("recurrence: item %d uses part %d, but there are %d parts", w.item, part, len(w.scores))
			return
		}
		total += w.scores[part]
		w.parts = append(w.parts, part)
	}
	w.list = append(w.list, way{int32(left), int32(right), int32(first), int32(len(w.parts))})
	w.totals = append(w.totals, total)
}

func (w *Ways) refuse(from int) {
	w.err = fmt.Errorf("recurrence: item %d is built from item %d, which is not an earlier item", w.item, from)
}

var waysPool = sync.Pool{New: func() any { return new(Ways) }}

// open checks the input and returns an empty chart, which the caller closes.
func (r Recurrence) open(scores []float64) (*Ways, error) {
	if err := Check(r, scores); err != nil {
		return nil, err
	}
	if r.Items < 1 || r.Items >= 1<<31 || r.Build == nil {
		return nil, errors.New("recurrence: want a Build function and between 1 and 2^31 items")
	}
	w := waysPool.Get().(*Ways)
	w.recurrence, w.scores, w.err = r, scores, nil
	if cap(w.chart) < r.Items {
		w.chart = make([]float64, r.Items)
	}
	w.chart = w.chart[:r.Items]
	return w, nil
}

func (w *Ways) close() {
	w.recurrence, w.scores = Recurrence{}, nil
	waysPool.Put(w)
}

// visit lists the ways to build an item, and returns their totals.
func (w *Ways) visit(item int) []float64 {
	w.item, w.list, w.totals, w.parts = item, w.list[:0], w.totals[:0], w.parts[:0]
	w.recurrence.Build(item, w)
	return w.totals
}

// fill computes the chart from the bottom up, and returns the value of the goal.
// With plus = max that is the best score, and with log-sum-exp it is log Z.
func (w *Ways) fill(plus func(totals []float64) float64) (float64, error) {
	for item := range w.chart {
		w.chart[item] = plus(w.visit(item))
	}
	return w.goal()
}

func (w *Ways) goal() (float64, error) {
	value := w.chart[len(w.chart)-1]
	switch {
	case w.err != nil:
		return 0, w.err
	case value == negInf:
		return 0, ErrNoStructure
	}
	return value, nil
}

// derive walks down from the goal, left item first, and returns the parts it meets.
// At each item, choose picks a way by its index among the totals.
func (w *Ways) derive(choose func(totals []float64) int) []int {
	var parts []int
	for stack := []int32{int32(len(w.chart) - 1)}; len(stack) > 0; {
		item := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		if item != none {
			index := choose(w.visit(int(item)))
			chosen := w.list[index]
			parts = append(parts, w.parts[chosen.first:chosen.last]...)
			stack = append(stack, chosen.right, chosen.left)
		}
	}
	return parts
}

// Best is the Viterbi algorithm: fill the chart with maxima, then follow the best ways down.
func (r Recurrence) Best(scores []float64) (Solution, error) {
	w, err := r.open(scores)
	if err != nil {
		return Solution{}, err
	}
	defer w.close()
	score, err := w.fill(vec.Max)
	if err != nil {
		return Solution{}, err
	}
	return Solution{Parts: w.derive(vec.ArgMax), Score: score}, nil
}

// Marginals is the inside-outside algorithm, in log space. The outside pass carries
// probabilities: the goal is used once, and each item shares its uses among its ways by
//
//	P(way | item) = exp(total(way) - inside(item)).
func (r Recurrence) Marginals(scores, marginals []float64) (logZ float64, err error) {
	if err := CheckMarginals(r, scores, marginals); err != nil {
		return 0, err
	}
	w, err := r.open(scores)
	if err != nil {
		return 0, err
	}
	defer w.close()
	if logZ, err = w.fill(vec.Softmax); err != nil {
		return 0, err
	}
	buffer := vec.Borrow(r.Items)
	defer buffer.Return()
	uses := buffer.Take(r.Items)
	clear(uses)
	clear(marginals)
	uses[r.Items-1] = 1
	for item := r.Items - 1; item >= 0; item-- {
		if uses[item] == 0 {
			continue
		}
		shares := w.visit(item)
		vec.Softmax(shares)
		for i, way := range w.list {
			share := uses[item] * shares[i]
			if way.left != none {
				uses[way.left] += share
			}
			if way.right != none {
				uses[way.right] += share
			}
			for _, part := range w.parts[way.first:way.last] {
				marginals[part] += share
			}
		}
	}
	return logZ, nil
}

package structure

import (
	"cmp"
	"container/heap"
	"fmt"
	"slices"

	"github.com/trellis/trellis/lib/structure/internal/vec"
)

// KBest returns the k structures with the highest scores, best first, or all of them if
// there are fewer. It is exact. On a recurrence it costs one Viterbi pass and k walks down
// the chart. On any other space it calls Best once for each part of each structure returned.
func KBest(space Space, scores []float64, k int) ([]Solution, error) {
	if k < 1 {
		return nil, fmt.Errorf("k is %d; want 1 or more", k)
	}
	if s, ok := space.(planner); ok && k > 1 {
		return s.Plain().kBest(scores, k)
	}
	return lawler(space, scores, k)
}

// detour describes a derivation by where it leaves the best ways: at the given step of
// the walk down it takes the way of the given rank, and before that it follows earlier.
type detour struct {
	earlier    *detour
	step, rank int
	score      float64
}

// kBest extends the sidetracks of Eppstein (1998, "Finding the k shortest paths") to
// hypergraphs. Each derivation but the best has one parent that scores at least as much:
// itself, with its last detour one rank better. So a best-first search meets each once.
func (r Recurrence) kBest(scores []float64, k int) ([]Solution, error) {
	w, err := r.open(scores)
	if err != nil {
		return nil, err
	}
	defer w.close()
	score, err := w.fill(vec.Max)
	if err != nil {
		return nil, err
	}
	var found []Solution
	var waiting agenda[*detour]
	offer := func(d *detour) {
		if d.score > negInf {
			waiting.push(d, d.score)
		}
	}
	offer(&detour{step: -1, score: score})
	for len(found) < k && waiting.Len() > 0 {
		last := waiting.pop()
		ranks := map[int]int{}
		for d := last; d != nil; d = d.earlier {
			ranks[d.step] = d.rank
		}
		step := -1
		parts := w.derive(func(totals []float64) int {
			step++
			rank := ranks[step]
			chosen, loss := ranked(totals, rank)
			if step == last.step {
				offer(&detour{last.earlier, step, rank + 1, last.score - loss})
			} else if step > last.step {
				offer(&detour{last, step, 1, last.score - loss})
			}
			return chosen
		})
		found = append(found, Solution{Parts: parts, Score: last.score})
	}
	return found, nil
}

// ranked returns the index of the total with the given rank, 0 for the highest, and by how
// much the next rank is lower: +Inf if there is none. It may overwrite totals.
func ranked(totals []float64, rank int) (index int, loss float64) {
	if rank == 0 {
		index = vec.ArgMax(totals)
		top := totals[index]
		totals[index] = negInf
		return index, top - vec.Max(totals)
	}
	order := make([]int, len(totals))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(totals[b], totals[a]) })
	next := negInf
	if rank+1 < len(order) {
		next = totals[order[rank+1]]
	}
	return order[rank], totals[order[rank]] - next
}

// agenda is a priority queue: highest score first, and among equals, first come.
type agenda[T any] struct {
	entries []entry[T]
	pushed  int
}

type entry[T any] struct {
	value T
	score float64
	order int
}

func (a *agenda[T]) push(value T, score float64) {
	a.pushed++
	heap.Push(a, entry[T]{value, score, a.pushed})
}

func (a *agenda[T]) pop() T { return heap.Pop(a).(entry[T]).value }

func (a *agenda[T]) Len() int      { return len(a.entries) }
func (a *agenda[T]) Swap(i, j int) { a.entries[i], a.entries[j] = a.entries[j], a.entries[i] }
func (a *agenda[T]) Push(x any)    { a.entries = append(a.entries, x.(entry[T])) }

func (a *agenda[T]) Less(i, j int) bool {
	x, y := a.entries[i], a.entries[j]
	return x.score > y.score || x.score == y.score && x.order < y.order
}

func (a *agenda[T]) Pop() any {
	last := a.entries[len(a.entries)-1]
	a.entries = a.entries[:len(a.entries)-1]
	return last
}

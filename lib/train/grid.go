package train

import (
	"cmp"
	"math/rand/v2"
	"slices"
)

// A Grid is one batch: Steps rows of Lanes cells, a word to a cell. Sentences run down the lanes, several to a lane
// and back to back, so a grid is nearly full whatever their lengths. XLA compiles a program for each shape, and
// grids come in few shapes.
type Grid struct {
	Steps, Lanes int
	Places       []Place
}

// A Place is where one example lies in a grid.
type Place struct {
	Example             int // its index among the lengths given to Pack
	Lane, Start, Length int
}

// Cells is the size of the grid, padding included.
func (g Grid) Cells() int { return g.Steps * g.Lanes }

// Cell is the row-major index of word i of the example at p.
func (g Grid) Cell(p Place, i int) int { return (p.Start+i)*g.Lanes + p.Lane }

// Tokens counts the cells that hold a word.
func (g Grid) Tokens() int {
	tokens := 0
	for _, p := range g.Places {
		tokens += p.Length
	}
	return tokens
}

// shortestGrid is the height of the usual grid. A longer sentence gets one that is 4, 16, 64… times as high, with fewer lanes.
const shortestGrid = 48

// Pack deals examples of these lengths into grids of about that many tokens. Examples of length 0 get no place.
// With a random source, the examples and the grids are shuffled; with nil, the result is always the same.
func Pack(lengths []int, tokens int, rng *rand.Rand) []Grid {
	return pack(shortestGrid, lengths, tokens, rng)
}

// PackInOne lays examples of 1 to steps items in a single grid of that height, whose lanes are a multiple of lot.
func PackInOne(steps, lot int, lengths []int) Grid {
	grid := Grid{Steps: steps, Lanes: lot}
	for lane, single := range pack(steps, lengths, steps, nil) {
		for _, place := range single.Places {
			place.Lane = lane
			grid.Places = append(grid.Places, place)
		}
		grid.Lanes = (lane/lot + 1) * lot
	}
	return grid
}

func pack(steps int, lengths []int, tokens int, rng *rand.Rand) []Grid {
	left := newPool(lengths, rng)
	// These are the examples that the usual grid cannot hold. Those for one height stay shuffled: sorted by length,
	// all the predicates of a long sentence would share a batch.
	var tall []int
	for _, example := range left.order {
		if lengths[example] > steps {
			tall = append(tall, example)
		}
	}
	slices.SortStableFunc(tall, func(a, b int) int { return cmp.Compare(height(steps, lengths[b]), height(steps, lengths[a])) })

	var grids []Grid
	for left.count > 0 {
		grid := Grid{Steps: steps}
		if len(tall) > 0 {
			grid.Steps = height(steps, lengths[tall[0]])
		}
		grid.Lanes = max(1, (tokens+grid.Steps/2)/grid.Steps)
		for lane := range grid.Lanes {
			for start := 0; ; {
				var example int
				room := grid.Steps - start
				if len(tall) > 0 && lengths[tall[0]] <= room {
					example, tall = left.take(tall[0]), tall[1:]
				} else if example = left.next(min(room, steps)); example < 0 {
					break
				}
				grid.Places = append(grid.Places, Place{example, lane, start, lengths[example]})
				start += lengths[example]
			}
		}
		grids = append(grids, grid)
	}
	if rng != nil {
		rng.Shuffle(len(grids), func(i, j int) { grids[i], grids[j] = grids[j], grids[i] })
	}
	return grids
}

// A pool hands out each example once.
type pool struct {
	lengths  []int
	order    []int
	byLength map[int][]int
	taken    []bool
	count    int // how many are left
}

func newPool(lengths []int, rng *rand.Rand) *pool {
	p := &pool{lengths: lengths, byLength: map[int][]int{}, taken: make([]bool, len(lengths))}
	for example, n := range lengths {
		if n > 0 {
			p.order = append(p.order, example)
		}
	}
	if rng != nil {
		rng.Shuffle(len(p.order), func(i, j int) { p.order[i], p.order[j] = p.order[j], p.order[i] })
	}
	for _, example := range p.order {
		p.byLength[lengths[example]] = append(p.byLength[lengths[example]], example)
	}
	p.count = len(p.order)
	return p
}

func (p *pool) take(example int) int {
	p.taken[example] = true
	p.count--
	return example
}

// next takes the first example in order if it fits in room, else the longest that does. It gives -1 if none does.
func (p *pool) next(room int) int {
	if p.order = p.skipTaken(p.order); len(p.order) > 0 && p.lengths[p.order[0]] <= room {
		return p.take(p.order[0])
	}
	for n := room; n > 0; n-- {
		if p.byLength[n] = p.skipTaken(p.byLength[n]); len(p.byLength[n]) > 0 {
			return p.take(p.byLength[n][0])
		}
	}
	return -1
}

func (p *pool) skipTaken(examples []int) []int {
	for len(examples) > 0 && p.taken[examples[0]] {
		examples = examples[1:]
	}
	return examples
}

// height is that of the lowest grid for an example of that length.
func height(steps, length int) int {
	for steps < length {
		steps *= 4
	}
	return steps
}

// Sides counts, for each cell, the words of its own sequence before it and after it. Both are -1 in padding.
func (g Grid) Sides() (before, after []int32) {
	before = slices.Repeat([]int32{-1}, g.Cells())
	after = slices.Clone(before)
	for _, place := range g.Places {
		for i := range place.Length {
			cell := g.Cell(place, i)
			before[cell] = int32(i)
			after[cell] = int32(place.Length - 1 - i)
		}
	}
	return before, after
}

package chunks

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/trellis/trellis/lib/classroom/trial"
	"github.com/trellis/trellis/lib/xla"
)

// A batch is a [Grid] on the host.
type batch struct {
	Scores                [][][]float64
	Moves                 [][]float64
	Gold                  [][][]float64
	Filled, Follows, Last [][]float64
}

type cell struct{ step, lane int }

// Each size is one shape, and so one compilation.
var batches = []trial.Inputs[batch]{
	{Name: "small batches", Sizes: []int{2, 5}, Tries: 20, Draw: func(steps int, rng *rand.Rand) batch { return draw(steps, 1, rng) }},
	{Name: "batches with large scores", Sizes: []int{5}, Tries: 5, Draw: func(steps int, rng *rand.Rand) batch { return draw(steps, 30, rng) }},
}

func zeros(rows, columns int) [][]float64 {
	return slices.Collect(slices.Chunk(make([]float64, rows*columns), columns))
}

func draw(steps int, scale float64, rng *rand.Rand) batch {
	lanes, tags := steps/2, min(steps, 3)
	b := batch{Moves: zeros(tags, tags), Filled: zeros(steps, lanes), Follows: zeros(steps, lanes), Last: zeros(steps, lanes)}
	for range steps {
		b.Scores, b.Gold = append(b.Scores, zeros(lanes, tags)), append(b.Gold, zeros(lanes, tags))
	}
	for _, row := range append(slices.Concat(b.Scores...), b.Moves...) {
		for tag := range row {
			row[tag] = scale * float64(rng.IntN(9)-4)
		}
	}
	for lane := range lanes {
		for step, words := 0, steps-rng.IntN(2); step < words; step++ {
			b.Filled[step][lane], b.Gold[step][lane][rng.IntN(tags)] = 1, 1
			if step > 0 {
				b.Follows[step][lane] = 1 - b.Last[step-1][lane]
			}
			if step == words-1 || rng.IntN(3) == 0 {
				b.Last[step][lane] = 1
			}
		}
	}
	return b
}

// upload gives the arrays in the order of a Grid's fields.
func (b batch) upload(device *xla.Device) []xla.Array {
	steps, lanes, tags := len(b.Scores), len(b.Scores[0]), len(b.Moves)
	array := func(rows [][]float64, dims ...int) xla.Array {
		var values []float32
		for _, v := range slices.Concat(rows...) {
			values = append(values, float32(v))
		}
		return must(xla.Upload(device, values, dims...))
	}
	return []xla.Array{
		array(slices.Concat(b.Scores...), steps, lanes, tags), array(b.Moves, tags, tags), array(slices.Concat(b.Gold...), steps, lanes, tags),
		array(b.Filled, steps, lanes), array(b.Follows, steps, lanes), array(b.Last, steps, lanes),
	}
}

func (b batch) sentences() (sentences [][]cell) {
	for lane := range b.Filled[0] {
		var words []cell
		for step := range b.Filled {
			if words = append(words, cell{step, lane}); b.Last[step][lane] == 1 {
				sentences, words = append(sentences, words), nil
			}
		}
	}
	return sentences
}

func (b batch) goldTags(words []cell) (tags []int) {
	for _, word := range words {
		tags = append(tags, slices.Index(b.Gold[word.step][word.lane], 1))
	}
	return tags
}

// A tally is a value, and its gradient by the scores and by the moves.
type tally struct {
	value  float64
	scores [][][]float64
	moves  [][]float64
}

func (b batch) newTally() tally {
	t := tally{moves: zeros(len(b.Moves), len(b.Moves))}
	for _, step := range b.Scores {
		t.scores = append(t.scores, zeros(len(step), len(b.Moves)))
	}
	return t
}

// addPath adds a multiple of one sequence's score.
func (b batch) addPath(words []cell, tags []int, weight float64, to *tally) {
	for i, word := range words {
		to.value += weight * b.Scores[word.step][word.lane][tags[i]]
		to.scores[word.step][word.lane][tags[i]] += weight
		if i > 0 {
			to.value += weight * b.Moves[tags[i-1]][tags[i]]
			to.moves[tags[i-1]][tags[i]] += weight
		}
	}
}

// addLogZ lists the sequences. The gradient of log Z is that of their scores, each weighted by its probability.
func (b batch) addLogZ(words []cell, to *tally) {
	sequences := [][]int{nil}
	for range words {
		var longer [][]int
		for _, tags := range sequences {
			for tag := range b.Moves {
				longer = append(longer, append(slices.Clone(tags), tag))
			}
		}
		sequences = longer
	}
	scores, one := make([]float64, len(sequences)), b.newTally()
	for i, tags := range sequences {
		one.value = 0
		b.addPath(words, tags, 1, &one)
		scores[i] = one.value
	}
	top, sum, before := slices.Max(scores), 0.0, to.value
	for _, score := range scores {
		sum += math.Exp(score - top)
	}
	for i, tags := range sequences {
		b.addPath(words, tags, math.Exp(scores[i]-top)/sum, to)
	}
	to.value = before + top + math.Log(sum)
}

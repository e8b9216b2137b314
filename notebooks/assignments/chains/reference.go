package chains

import (
	"iter"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/trellis/trellis/lib/classroom/trial"
	"github.com/trellis/trellis/lib/structure"
	"github.com/trellis/trellis/lib/structure/chain"
)

const longestListed = 5 // words

type sentence struct{ Emit, Move [][]float64 }

func alone(s sentence, _ *rand.Rand) sentence { return s }

// inputs are the three kinds of sentence, each made into an exercise's arguments.
func inputs[In any](arguments func(sentence, *rand.Rand) In) []trial.Inputs[In] {
	kind := func(name string, sizes []int, tries int, scale, forbidden float64) trial.Inputs[In] {
		return trial.Inputs[In]{Name: name, Sizes: sizes, Tries: tries, Draw: func(words int, rng *rand.Rand) In {
			tags := 2 + rng.IntN(2)
			number := func(_, _ int) float64 { return scale * float64(rng.IntN(9)-5) }
			s := sentence{fill(words, tags, number), fill(tags, tags, number)}
			for _, row := range s.Move {
				for u, spared := 0, rng.IntN(tags); u < tags; u++ { // Some move always leads on.
					if u != spared && rng.Float64() < forbidden {
						row[u] = math.Inf(-1)
					}
				}
			}
			return arguments(s, rng)
		}}
	}
	return []trial.Inputs[In]{
		kind("short sentences", []int{1, 2, 3, 4, 5}, 20, 1, 0),
		kind("sentences with forbidden moves", []int{2, 3, 4}, 10, 1, 0.6),
		kind("long sentences with large scores", []int{50}, 3, 20, 0),
	}
}

func fill(rows, columns int, value func(i, j int) float64) [][]float64 {
	table := make([][]float64, rows)
	for i := range table {
		for j := range columns {
			table[i] = append(table[i], value(i, j))
		}
	}
	return table
}

func clone(table [][]float64) [][]float64 {
	return fill(len(table), len(table[0]), func(i, j int) float64 { return table[i][j] })
}

func (s sentence) anyTags(rng *rand.Rand) (tags []int) {
	for range s.Emit {
		tags = append(tags, rng.IntN(len(s.Move)))
	}
	return tags
}

func (s sentence) score(tags []int) (total float64) {
	for i, tag := range tags {
		if total += s.Emit[i][tag]; i > 0 {
			total += s.Move[tags[i-1]][tag]
		}
	}
	return total
}

// sequences counts through every tagging, in one slice.
func (s sentence) sequences() iter.Seq[[]int] {
	return func(yield func([]int) bool) {
		for tags := make([]int, len(s.Emit)); yield(tags); {
			i := slices.IndexFunc(tags, func(tag int) bool { return tag < len(s.Move)-1 })
			if i < 0 {
				return
			}
			tags[i]++
			clear(tags[:i])
		}
	}
}

func (s sentence) space() (chain.Space, []float64) {
	space := chain.Space{Length: len(s.Emit), Tags: len(s.Move)}
	return space, slices.Concat(slices.Concat(s.Emit...), slices.Concat(s.Move...), make([]float64, 2*space.Tags))
}

func (s sentence) best() (best []int) {
	if len(s.Emit) > longestListed {
		space, scores := s.space()
		solution, _ := space.Best(scores) // Long sentences forbid nothing, so no query fails.
		return space.Sequence(solution.Parts)
	}
	for tags := range s.sequences() {
		if best == nil || s.score(tags) > s.score(best) {
			best = slices.Clone(tags)
		}
	}
	return best
}

func (s sentence) logZ() float64 {
	if len(s.Emit) > longestListed {
		logZ, _ := structure.LogZ(s.space())
		return logZ
	}
	top, sum := s.score(s.best()), 0.0
	if math.IsInf(top, -1) {
		return top
	}
	for tags := range s.sequences() {
		sum += math.Exp(s.score(tags) - top)
	}
	return top + math.Log(sum)
}

// only is a word that must have one tag.
func (s sentence) only(tag int, score float64) [][]float64 {
	row := slices.Repeat([]float64{math.Inf(-1)}, len(s.Move))
	row[tag] = score
	return [][]float64{row}
}

func (s sentence) alpha() [][]float64 {
	return fill(len(s.Emit), len(s.Move), func(i, t int) float64 {
		return sentence{slices.Concat(s.Emit[:i], s.only(t, s.Emit[i][t])), s.Move}.logZ()
	})
}

func (s sentence) beta() [][]float64 {
	return fill(len(s.Emit), len(s.Move), func(i, t int) float64 {
		return sentence{slices.Concat(s.only(t, 0), s.Emit[i+1:]), s.Move}.logZ()
	})
}

// counts are the expected counts of the emissions and of the moves.
func (s sentence) counts() (emits, moves [][]float64) {
	space, scores := s.space()
	counts := make([]float64, len(scores))
	if len(s.Emit) > longestListed {
		_, _ = space.Marginals(scores, counts)
	} else {
		logZ := s.logZ()
		for tags := range s.sequences() {
			parts, _ := space.Parts(tags)
			for _, part := range parts {
				counts[part] += math.Exp(s.score(tags) - logZ)
			}
		}
	}
	emissions, transitions, _, _ := space.Split(counts)
	return slices.Collect(slices.Chunk(emissions, space.Tags)), slices.Collect(slices.Chunk(transitions, space.Tags))
}

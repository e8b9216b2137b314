package tagger

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/trellis/trellis/lib/feature"
	"github.com/trellis/trellis/lib/nn"
	"github.com/trellis/trellis/lib/structure/chain"
)

// A guesser supplies what a model reads and plain text lacks: parts of speech, or which words are predicates.
// It is a hidden Markov model, counted from the training set in a moment and saved with the model.
// A word's tags are smoothed towards those of words that end like it.
type guesser struct {
	tags, clues     *nn.Vocabulary
	ofClue, ofMoves *nn.Table // counts, [clue, tag] and [1 + previous tag, tag]
}

// clues go from what says least about a word to what says most.
func clues(word string) []string {
	caps := feature.Caps(word) + "\t"
	return []string{"", caps + feature.Suffix(feature.Normal(word), 1), caps + "\t" + feature.Suffix(feature.Normal(word), 3), word + "\n"}
}

func (b builder) guesser(name string, tagsOf func(nn.Example) []string) *guesser {
	// The examples of one sentence are neighbours, and count once.
	sentences := slices.CompactFunc(slices.Clone(b.Examples), func(x, y nn.Example) bool { return x.Sentence == y.Sentence })
	distinct := func(symbols func(nn.Example) []string) func() []string {
		return func() []string {
			var all []string
			seen := map[string]bool{}
			for _, e := range sentences {
				for _, symbol := range symbols(e) {
					if !seen[symbol] {
						all, seen[symbol] = append(all, symbol), true
					}
				}
			}
			return all
		}
	}
	g := &guesser{tags: b.network.Vocabulary(name+".tags", distinct(tagsOf))}
	rowsOf := map[string][]int32{} // for each distinct word
	g.clues = b.network.Vocabulary(name+".clues", distinct(func(e nn.Example) (all []string) {
		for _, word := range e.Words {
			if _, seen := rowsOf[word]; !seen {
				all, rowsOf[word] = append(all, clues(word)...), nil
			}
		}
		return all
	}))
	for word := range rowsOf {
		rowsOf[word] = g.rows(word)
	}
	tags := len(g.tags.Symbols())
	count := func(rows func(e nn.Example, word int, previous int32) []int32) nn.Init {
		return func(counts []float32, _ *rand.Rand) {
			for _, e := range sentences {
				previous := int32(-1)
				for word, symbol := range tagsOf(e) {
					tag := g.tags.Number(symbol)
					for _, row := range rows(e, word, previous) {
						counts[int(row)*tags+int(tag)]++
					}
					previous = tag
				}
			}
		}
	}
	g.ofClue = b.network.Counts(name+".clues", count(func(e nn.Example, word int, _ int32) []int32 { return rowsOf[e.Words[word]] }), len(g.clues.Symbols()), tags)
	g.ofMoves = b.network.Counts(name+".moves", count(func(_ nn.Example, _ int, previous int32) []int32 { return []int32{previous + 1} }), tags+1, tags)
	return g
}

// rows are those of a word's clues that the training set had.
func (g *guesser) rows(word string) (rows []int32) {
	for _, clue := range clues(word) {
		if row := g.clues.Number(clue); row >= 0 {
			rows = append(rows, row)
		}
	}
	return rows
}

// smooth turns a distribution into that of the counts, as if it had been seen once more.
func smooth(p []float64, counts []float32) []float64 {
	total := 1.0
	for _, count := range counts {
		total += float64(count)
	}
	smoothed := make([]float64, len(p))
	for tag, count := range counts {
		smoothed[tag] = (float64(count) + p[tag]) / total
	}
	return smoothed
}

// guess is Viterbi over log P(tag | previous tag) + log P(tag | word) - log P(tag).
func (g *guesser) guess(words []string) ([]string, error) {
	space := chain.Space{Length: len(words), Tags: len(g.tags.Symbols())}
	scores := make([]float64, space.Size())
	prior := smooth(make([]float64, space.Tags), g.ofClue.Row(g.clues.Number("")))
	for from := -1; from < space.Tags; from++ {
		for tag, p := range smooth(prior, g.ofMoves.Row(int32(from+1))) {
			if from < 0 {
				scores[space.Start(tag)] = math.Log(p)
			} else {
				scores[space.Transition(1, from, tag)] = math.Log(p)
			}
		}
	}
	for i, word := range words {
		p := prior
		for _, row := range g.rows(word)[1:] {
			p = smooth(p, g.ofClue.Row(row))
		}
		for tag := range p {
			scores[space.Emission(i, tag)] = math.Log(p[tag] / prior[tag])
		}
	}
	best, err := space.Best(scores)
	if err != nil {
		return nil, err
	}
	return names(g.tags.Symbols(), space.Sequence(best.Parts)), nil
}

const predicateMark = "\tpredicate"

// predicateTags are the parts of speech, if known, with a mark on the predicates.
func predicateTags(e nn.Example) []string {
	tags := make([]string, len(e.Words))
	copy(tags, e.POS)
	for _, frame := range e.Frames {
		tags[frame.Predicate] = strings.TrimSuffix(tags[frame.Predicate], predicateMark) + predicateMark
	}
	return tags
}

func names(tagSet []string, tags []int) []string {
	named := make([]string, len(tags))
	for i, tag := range tags {
		named[i] = tagSet[tag]
	}
	return named
}

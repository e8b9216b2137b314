package phrase

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
)

const (
	skipRadius = 2
	skipNoise  = 4 // random contexts for each real one
	skipEpochs = 5
	skipRate   = 0.05
	skipCommon = 50 // a phrase that occurs c times is learned from with probability √(skipCommon/c)
)

// Embed learns a vector v for each phrase by skip-gram with negative sampling, and infuses lexicons into it.
// At each occurrence, v must tell the contexts c within two words from random ones, and say which lexicons l list the phrase:
//
//	loss = -Σ_c (log σ(v·u[c]) + Σ_noise log σ(-v·u[noise])) - Σ_l log σ(±v·w[l]).
//
// Each of names is a lexicon's class, a tab and a name; with none, this is plain skip-gram.
// The result is [phrase][size], row-major, with the mean vector taken away and each row scaled to length 1.
func (t *Text) Embed(size int, names []string, rng *rand.Rand) []float32 {
	vectors := make([]float32, len(t.Phrases)*size)
	for i := range vectors {
		vectors[i] = (rng.Float32() - 0.5) / float32(size)
	}
	lexicons, noise := t.lexicons(names), t.noise()
	outputs := make([]float32, (contexts+len(lexicons))*size) // u, and then w
	change := make([]float32, size)
	var v []float32
	var rate float32
	learn := func(output int, holds bool) {
		u := outputs[output*size:][:size]
		step := -rate / (1 + float32(math.Exp(-float64(blas.Sdot(size, v, 1, u, 1)))))
		if holds {
			step += rate
		}
		blas.Saxpy(size, step, u, 1, change, 1)
		blas.Saxpy(size, step, v, 1, u, 1)
	}
	for epoch := range skipEpochs {
		for i, o := range t.occurrences {
			if draw := rng.Float64(); draw*draw*float64(t.counts[o.phrase]) > skipCommon {
				continue
			}
			done := (float32(epoch) + float32(i)/float32(len(t.occurrences))) / skipEpochs
			v, rate = vectors[int(o.phrase)*size:][:size], skipRate*(1-done)
			clear(change)
			t.around(o, skipRadius, func(context int32, _ int) {
				learn(int(context), true)
				for range skipNoise {
					learn(int(noise[rng.IntN(len(noise))]), false)
				}
			})
			for l, lists := range lexicons {
				learn(contexts+l, lists[o.phrase])
			}
			blas.Saxpy(size, 1, change, 1, v, 1)
		}
	}
	standardise(vectors, size)
	return vectors
}

// lexicons says which phrases each class lists, [class][phrase].
func (t *Text) lexicons(names []string) (lexicons [][]bool) {
	index := NewIndex(t.Phrases)
	var classes []string
	for _, entry := range names {
		class, name, _ := strings.Cut(entry, "\t")
		if !slices.Contains(classes, class) {
			classes, lexicons = append(classes, class), append(lexicons, make([]bool, len(t.Phrases)))
		}
		if phrase, found := index.numbers[name]; found && phrase != None {
			lexicons[slices.Index(classes, class)][phrase] = true
		}
	}
	return lexicons
}

// noise lists each context about as often as its count to the power ¾.
func (t *Text) noise() (table []int32) {
	counts := make([]float64, contexts)
	for _, context := range t.contexts {
		counts[context]++
	}
	for context, count := range counts {
		for range int(math.Pow(count, 0.75)) {
			table = append(table, int32(context))
		}
	}
	return table
}

func standardise(vectors []float32, size int) {
	sum := make([]float32, size)
	for v := range slices.Chunk(vectors, size) {
		blas.Saxpy(size, 1, v, 1, sum, 1)
	}
	for v := range slices.Chunk(vectors, size) {
		blas.Saxpy(size, -float32(size)/float32(len(vectors)), sum, 1, v, 1)
		blas.Sscal(size, 1/(blas.Snrm2(size, v, 1)+1e-9), v, 1)
	}
}

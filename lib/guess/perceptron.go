package guess

import (
	"hash/crc32"
	"math/bits"
	"math/rand/v2"
	"reflect"
	"slices"

	"gonum.org/v1/gonum/blas/blas32"

	"github.com/trellis/trellis/lib/corpus"
	"github.com/trellis/trellis/lib/feature"
)

// A perceptron tags greedily from left to right, with averaged weights (Collins 2002). It trains in seconds.
// Features are hashed: the weight of feature f for tag t is weights[slot(f)+t].
type perceptron struct {
	tags    int
	weights []float32 // a power of two of them, and tags more
}

// wordFeatures are the hashed features of each word of a sentence that do not depend on its neighbours' tags.
// The first is of the word itself.
type wordFeatures [][]uint32

const perceptronEpochs = 4

var (
	castagnoli   = crc32.MakeTable(crc32.Castagnoli)
	templates, _ = feature.Parse([]string{"lower[0]", "words", "affixes", "shape", "caps[0]", "prefix1[0]", "suffix3[-1]", "suffix3[1]"})
)

func featuresOf(words []string) wordFeatures {
	all := make([]uint32, len(words)*len(templates))
	features := make(wordFeatures, len(words))
	for i := range features {
		features[i] = all[i*len(templates):][:0:len(templates)]
	}
	feature.Apply(templates, &corpus.Sentence{Words: words}, 0, func(word int, feature []byte) {
		features[word] = append(features[word], crc32.Checksum(feature, castagnoli))
	})
	return features
}

// run tags a sentence. If learn is not nil, it hears each word's slots and tag before the next word is scored.
func (p perceptron) run(features wordFeatures, learn func(word int, slots []int, tag int)) []int {
	tags := make([]int, len(features))
	scores := make([]float32, p.tags)
	shift := 32 - bits.TrailingZeros(uint(len(p.weights)-p.tags))
	var slots []int
	var last, before uint32 // the two tags before the word, from 1
	for word, own := range features {
		history := []uint32{last*0x85ebca6b + 1, (last<<16+before)*0xc2b2ae35 + 2, (last+1)*0x27d4eb2f + own[0]}
		slots = slots[:0]
		for _, hashes := range [][]uint32{own, history} {
			for _, hash := range hashes {
				slots = append(slots, int(hash*0x9e3779b1>>shift))
			}
		}
		clear(scores)
		for _, slot := range slots {
			blas32.Implementation().Saxpy(p.tags, 1, p.weights[slot:], 1, scores, 1)
		}
		tags[word] = slices.Index(scores, slices.Max(scores))
		if learn != nil {
			learn(word, slots, tags[word])
		}
		before = last
		last = uint32(tags[word] + 1)
	}
	return tags
}

// trainPerceptron learns the gold tags of the chosen sentences. A negative tag teaches nothing.
func trainPerceptron(tags int, sentences []wordFeatures, gold [][]int, chosen []int) perceptron {
	words := 0
	for _, i := range chosen {
		words += len(gold[i])
	}
	size := min(1<<bits.Len(uint(16*words+1024)), 1<<21) + tags
	p := perceptron{tags, make([]float32, size)}
	late := make([]float32, size) // each change, times the share of the run that had passed without it
	rng := rand.New(rand.NewPCG(1, 0))
	seen := 0
	for range perceptronEpochs {
		rng.Shuffle(len(chosen), reflect.Swapper(chosen))
		for _, i := range chosen {
			p.run(sentences[i], func(word int, slots []int, predicted int) {
				seen++
				right := gold[i][word]
				if right < 0 || right == predicted {
					return
				}
				passed := float32(seen) / float32(perceptronEpochs*words)
				for _, slot := range slots {
					p.weights[slot+right]++
					p.weights[slot+predicted]--
					late[slot+right] += passed
					late[slot+predicted] -= passed
				}
			})
		}
	}
	blas32.Implementation().Saxpy(size, -1, late, 1, p.weights, 1)
	return p
}

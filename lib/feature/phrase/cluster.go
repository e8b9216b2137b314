package phrase

import (
	"maps"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/blas/gonum"
)

const kMeansRounds = 8

var blas gonum.Implementation

// A profile is a sparse vector of length 1, or of no entries. Its dimensions are 2·context + side.
type profile []entry

type entry struct {
	dimension int
	value     float32
}

// profiles describes each phrase by the words just before and just after it:
//
//	x[phrase][c] = max(0, log P(c | phrase) / P(c)).
func (t *Text) profiles() []profile {
	counts, totals, all := make([]map[int]int, len(t.Phrases)), make([]float64, 2*contexts), 2*float64(len(t.occurrences))
	for phrase := range counts {
		counts[phrase] = map[int]int{}
	}
	for _, o := range t.occurrences {
		t.around(o, 1, func(context int32, side int) {
			counts[o.phrase][2*int(context)+side]++
			totals[2*int(context)+side]++
		})
	}
	profiles := make([]profile, len(counts))
	for phrase, own := range counts {
		squares := 0.0
		for _, c := range slices.Sorted(maps.Keys(own)) {
			if pmi := math.Log(float64(own[c]) / float64(2*t.counts[phrase]) * all / totals[c]); pmi > 0 {
				profiles[phrase], squares = append(profiles[phrase], entry{c, float32(pmi)}), squares+pmi*pmi
			}
		}
		for i := range profiles[phrase] {
			profiles[phrase][i].value /= float32(math.Sqrt(squares))
		}
	}
	return profiles
}

// Cluster puts each phrase in one of k clusters, for each k in turn. It is k-means by the cosine of the phrases'
// contexts, which are weighted by pointwise mutual information. A round costs k times the distinct pairs of a phrase
// and a neighbour. The result is [clustering][phrase].
func (t *Text) Cluster(sizes []int, rng *rand.Rand) (clusterings [][]int) {
	profiles := t.profiles()
	for _, k := range sizes {
		clusterings = append(clusterings, t.kMeans(profiles, min(k, len(profiles)), rng))
	}
	return clusterings
}

func (t *Text) kMeans(profiles []profile, k int, rng *rand.Rand) []int {
	// The first centres are drawn from the commoner words, whose contexts are the better known.
	clusters := slices.Repeat([]int{None}, len(profiles))
	for cluster, phrase := range rng.Perm(min(max(4*k, len(profiles)/8), len(profiles)))[:k] {
		clusters[phrase] = cluster
	}
	centres := make([]float32, 2*contexts*k) // [dimension][cluster]
	lengths, scores := make([]float32, k), make([]float32, k)
	for range kMeansRounds {
		clear(centres)
		clear(lengths)
		for phrase, cluster := range clusters {
			for _, e := range profiles[phrase] {
				if cluster != None {
					centres[e.dimension*k+cluster] += e.value
				}
			}
		}
		for row := range slices.Chunk(centres, k) {
			for cluster, x := range row {
				lengths[cluster] += x * x
			}
		}
		for cluster, squares := range lengths {
			lengths[cluster] = float32(math.Sqrt(float64(squares))) + 1e-9
		}
		for phrase, own := range profiles {
			clear(scores)
			for _, e := range own {
				blas.Saxpy(k, e.value, centres[e.dimension*k:], 1, scores, 1)
			}
			best := 0
			for cluster := range scores {
				if scores[cluster] /= lengths[cluster]; scores[cluster] > scores[best] {
					best = cluster
				}
			}
			clusters[phrase] = best
		}
	}
	return clusters
}

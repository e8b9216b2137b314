package nonprojective

import (
	"errors"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/trellis/trellis/lib/structure"
	"github.com/trellis/trellis/lib/structure/internal/arcs"
	"github.com/trellis/trellis/lib/structure/internal/vec"
)

// Sample draws independent trees, for [structure.Sample]. Each usually takes O(n²) time, by
// random walks. Where words prefer each other so strongly that a walk would circle for ever, it
// takes O(n³). How long the walks take is independent of the tree that they give (Propp and
// Wilson 1998), so giving up on them does not bias the result.
func (s Space) Sample(scores []float64, count int, rng *rand.Rand) ([]structure.Solution, error) {
	if count < 1 || rng == nil {
		return nil, errors.New("sampling needs a count of 1 or more, and a random source")
	}
	marginals := make([]float64, len(scores))
	if _, err := s.Marginals(scores, marginals); err != nil {
		return nil, err
	}
	side := s.Length + 1
	d := sampler{scores: make([][]float64, side), heads: make([]int, side), terms: make([]float64, side), rng: rng}
	for word := range d.scores {
		d.scores[word] = make([]float64, side)
	}
	samples := make([]structure.Solution, count)
	for i := range samples {
		for word := 1; word < side; word++ {
			arcs.Incoming(d.scores[word], scores, word)
			if !s.ManyRoots {
				d.scores[word][0] = math.Inf(-1)
			}
		}
		if !s.ManyRoots && s.Length > 0 {
			d.attach(vec.Draw(marginals[:side], rng), 0)
		}
		if !d.walk(50 * side) {
			d.drawExactly()
		}
		parts, err := s.Parts(d.heads[1:])
		if err != nil {
			return nil, err
		}
		samples[i] = structure.Solution{Parts: parts, Score: structure.Score(scores, parts)}
	}
	return samples, nil
}

// sampler draws one tree with any number of roots.
type sampler struct {
	scores [][]float64 // [dependent][head]
	heads  []int       // [dependent]
	terms  []float64
	rng    *rand.Rand
}

// attach leaves a word one possible head.
func (s *sampler) attach(word, head int) {
	vec.Fill(s.scores[word], math.Inf(-1))
	s.scores[word][head], s.heads[word] = 0, head
}

func (s *sampler) draw(logWeights []float64) int {
	vec.Exp(s.terms, logWeights, vec.Max(logWeights))
	return vec.Draw(s.terms, s.rng)
}

// walk is Wilson's algorithm (1996): from each word, step to a random head until the walk meets
// the tree so far, and add its path without the loops. It reports false if the steps run out.
func (s *sampler) walk(steps int) bool {
	inTree := make([]bool, len(s.heads))
	inTree[0] = true
	for word := range inTree {
		for at := word; !inTree[at]; at = s.heads[at] {
			if steps--; steps < 0 {
				return false
			}
			s.heads[at] = s.draw(s.scores[at])
		}
		for at := word; !inTree[at]; at = s.heads[at] {
			inTree[at] = true
		}
	}
	return true
}

// target is a word or the root, with the log probability, for a walk from each position,
// that this is the first of the current targets that it meets.
type target struct {
	word  int
	first []float64
}

// drawExactly draws the heads one at a time, each given those before it:
//
//	P(head of d is h) ∝ exp arc[h][d] · P(a walk from h meets the root before d)
func (s *sampler) drawExactly() {
	targets := make([]target, len(s.heads))
	for word := range targets {
		targets[word] = target{word, slices.Repeat([]float64{math.Inf(-1)}, len(targets))}
		targets[word].first[word] = 0
	}
	s.drawAll(targets)
}

// drawAll draws heads for the targets after targets[0], the root. It halves them until one is
// left, so that the words share most of the work, and the recursion is only log n deep.
func (s *sampler) drawAll(targets []target) {
	if len(targets) == 2 {
		word := targets[1].word
		s.attach(word, s.draw(s.stepTo(word, targets[0])))
		return
	}
	half := (len(targets) + 1) / 2
	s.drawAll(s.without(targets, half, len(targets)))
	s.drawAll(s.without(targets, 1, half))
}

// stepTo returns, for each head, the log weight of a step to it from the word and on to the target.
func (s *sampler) stepTo(word int, t target) []float64 {
	for head, score := range s.scores[word] {
		s.terms[head] = score + t.first[head]
	}
	return s.terms
}

// without returns the targets but for those in from..to-1. A walk that meets one of those goes on.
func (s *sampler) without(targets []target, from, to int) []target {
	targets = slices.Concat(targets[:from], targets[to:], targets[from:to])
	for i := range targets {
		targets[i].first = slices.Clone(targets[i].first)
	}
	onward := make([]float64, len(targets))
	for range to - from {
		dropped := targets[len(targets)-1]
		targets = targets[:len(targets)-1]
		total := math.Inf(-1)
		for i, t := range targets {
			onward[i] = vec.Softmax(s.stepTo(dropped.word, t))
			total = vec.LogAdd(total, onward[i])
		}
		for i, t := range targets {
			for position, met := range dropped.first {
				t.first[position] = vec.LogAdd(t.first[position], met+(onward[i]-total))
			}
		}
	}
	return targets
}

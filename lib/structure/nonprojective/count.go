package nonprojective

import (
	"math"
	"math/big"
	"math/bits"
	"slices"

	"github.com/trellis/trellis/lib/structure"
)

const prime = 1<<61 - 1

// Count is the number of trees with no forbidden arc, for [structure.Count]. That is Z with all
// scores 0. Where it is small enough, the determinant modulo a prime gives every digit.
func (s Space) Count(scores []float64) (float64, error) {
	if err := structure.Check(s, scores); err != nil {
		return 0, err
	}
	flat := make([]float64, len(scores))
	for arc, score := range scores {
		if math.IsInf(score, -1) {
			flat[arc] = score
		}
	}
	logZ, err := structure.LogZ(s, flat)
	if err != nil {
		return 0, err
	}
	if estimate := math.Exp(logZ); estimate > prime/2 {
		return estimate, nil
	}
	return float64(determinant(s.laplacian(flat))), nil
}

// laplacian has, for each allowed arc h→d, +1 at [d][d] and -1 at [h][d], modulo the prime. For
// one root, the root's arcs replace the first row instead (Koo, Globerson, Carreras and Collins 2007).
func (s Space) laplacian(flat []float64) [][]uint64 {
	m := make([][]uint64, s.Length)
	for i := range m {
		m[i] = make([]uint64, s.Length)
	}
	for d := range m {
		for h := range m {
			if h != d && flat[s.Arc(h+1, d+1)] == 0 {
				m[d][d]++
				m[h][d] = prime - 1
			}
		}
		var fromRoot uint64
		if flat[s.Arc(0, d+1)] == 0 {
			fromRoot = 1
		}
		if s.ManyRoots {
			m[d][d] += fromRoot
		} else {
			m[0][d] = fromRoot
		}
	}
	return m
}

// determinant is Gaussian elimination modulo the prime.
func determinant(m [][]uint64) uint64 {
	product := uint64(1)
	for k := range m {
		below := slices.IndexFunc(m[k:], func(row []uint64) bool { return row[k] != 0 })
		if below < 0 {
			return 0
		}
		if below > 0 {
			m[k], m[k+below], product = m[k+below], m[k], prime-product
		}
		product = multiply(product, m[k][k])
		inverse := new(big.Int).ModInverse(new(big.Int).SetUint64(m[k][k]), big.NewInt(prime)).Uint64()
		for _, row := range m[k+1:] {
			if row[k] != 0 {
				factor := prime - multiply(row[k], inverse)
				for j := k + 1; j < len(row); j++ {
					row[j] = (row[j] + multiply(factor, m[k][j])) % prime
				}
			}
		}
	}
	return product
}

func multiply(a, b uint64) uint64 {
	high, low := bits.Mul64(a, b)
	return (high<<3 + low>>61 + low&prime) % prime // as 2^61 ≡ 1
}

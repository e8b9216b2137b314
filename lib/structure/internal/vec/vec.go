// Package vec holds the inner loops and scratch memory that the structures share.
//
// A loop that matters has a twin in assembly, which runs in its place on a processor with AVX2 and FMA. The two agree up to
// rounding. The build tag purego leaves the assembly out.
package vec

import (
	"math"
	"math/rand/v2"
)

// lanes is the length of a vector, and the least that the assembly takes.
const lanes = 4

// Vectorised reports whether loops over n numbers run on vectors.
func Vectorised(n int) bool { return hasAVX2 && n >= lanes }

// Fill sets every element of x to value.
func Fill(x []float64, value float64) {
	for i := range x {
		x[i] = value
	}
}

// Sum is Σ x[i].
func Sum(x []float64) float64 {
	if Vectorised(len(x)) {
		return sumAVX2(x)
	}
	sum := 0.0
	for _, v := range x {
		sum += v
	}
	return sum
}

// Scale multiplies x by factor.
func Scale(x []float64, factor float64) {
	if Vectorised(len(x)) {
		scaleAVX2(x, factor)
		return
	}
	for i := range x {
		x[i] *= factor
	}
}

// Mul sets each dst[i] to x[i]·y[i]. dst may be x or y.
func Mul(dst, x, y []float64) {
	x = x[:len(dst)]
	y = y[:len(dst)]
	if Vectorised(len(dst)) {
		mulAVX2(dst, x, y)
		return
	}
	for i := range dst {
		dst[i] = x[i] * y[i]
	}
}

// Max is the largest element of x, which holds no NaN, or -Inf if x is empty.
// It takes minima of negations, which compile to code without branches.
func Max(x []float64) float64 {
	if Vectorised(len(x)) {
		return maxAVX2(x)
	}
	least := math.Inf(1)
	for ; len(x) > 4; x = x[4:] {
		least = min(least, min(min(-x[0], -x[1]), min(-x[2], -x[3])))
	}
	for _, v := range x {
		least = min(least, -v)
	}
	return -least
}

// FirstBeyond is the index of the first NaN, +Inf or number beyond ±limit, or else -1. The limit is 1 or more.
func FirstBeyond(x []float64, limit float64) int {
	if Vectorised(len(x)) && !anyBeyondAVX2(x, limit) {
		return -1
	}
	// Without its sign bit, a float's bits rise with its magnitude, and NaN is above all.
	forbidden, most := math.Float64bits(math.Inf(-1)), math.Float64bits(limit)<<1
	i := 0
	for ; i+8 <= len(x); i += 8 { // a quick pass, until the first infinity or worse
		b := x[i : i+8 : i+8]
		sum := (b[0]*b[0] + b[1]*b[1]) + (b[2]*b[2] + b[3]*b[3]) + ((b[4]*b[4] + b[5]*b[5]) + (b[6]*b[6] + b[7]*b[7]))
		if !(sum <= limit) {
			break
		}
	}
	for ; i < len(x); i++ {
		bits := math.Float64bits(x[i])
		if bits == forbidden {
			bits = 0
		}
		if bits<<1 > most {
			return i
		}
	}
	return -1
}

// ArgMax is the index of the first largest element of x.
func ArgMax(x []float64) int {
	best := 0
	for i, v := range x {
		if v > x[best] {
			best = i
		}
	}
	return best
}

// MinSum is the least x[i] + y[i], or +Inf if x is empty.
func MinSum(x, y []float64) float64 {
	y = y[:len(x)]
	if Vectorised(len(x)) {
		return minSumAVX2(x, y)
	}
	least, i := math.Inf(1), 0
	for ; i < len(x)-3; i += 4 {
		least = min(least, min(min(x[i]+y[i], x[i+1]+y[i+1]), min(x[i+2]+y[i+2], x[i+3]+y[i+3])))
	}
	for ; i < len(x); i++ {
		least = min(least, x[i]+y[i])
	}
	return least
}

// ArgMinSum is the first index at which x[i] + y[i] is least.
func ArgMinSum(x, y []float64) int {
	best, least := 0, math.Inf(1)
	for i, v := range x {
		if sum := v + y[i]; sum < least {
			best, least = i, sum
		}
	}
	return best
}

// Dot is Σ x[i]·y[i].
func Dot(x, y []float64) float64 {
	y = y[:len(x)]
	if Vectorised(len(x)) {
		return dotAVX2(x, y)
	}
	sum, i := 0.0, 0
	for ; i < len(x)-3; i += 4 {
		sum += (x[i]*y[i] + x[i+1]*y[i+1]) + (x[i+2]*y[i+2] + x[i+3]*y[i+3])
	}
	for ; i < len(x); i++ {
		sum += x[i] * y[i]
	}
	return sum
}

// AddVecMat adds Σ_r x[r]·m[r*stride+c] to each dst[c].
func AddVecMat(dst, x, m []float64, stride int) {
	if Vectorised(len(dst)) && len(x) > 0 {
		addVecMatAVX2(dst, x, m[:(len(x)-1)*stride+len(dst)], stride)
		return
	}
	n, r := len(dst), 0
	for ; r+4 <= len(x); r += 4 {
		x0, x1, x2, x3 := x[r], x[r+1], x[r+2], x[r+3]
		m0, m1, m2, m3 := m[r*stride:][:n], m[(r+1)*stride:][:n], m[(r+2)*stride:][:n], m[(r+3)*stride:][:n]
		for c := range dst {
			dst[c] += (x0*m0[c] + x1*m1[c]) + (x2*m2[c] + x3*m3[c])
		}
	}
	for ; r < len(x); r++ {
		x0, m0 := x[r], m[r*stride:][:n]
		for c := range dst {
			dst[c] += x0 * m0[c]
		}
	}
}

// Relax lowers each dst[c] to the least x[r] - m[r*stride+c].
func Relax(dst, x, m []float64, stride int) {
	if Vectorised(len(dst)) && len(x) > 0 {
		relaxAVX2(dst, x, m[:(len(x)-1)*stride+len(dst)], stride)
		return
	}
	for r, cost := range x {
		for c, score := range m[r*stride:][:len(dst)] {
			dst[c] = min(dst[c], cost-score)
		}
	}
}

// MatVec sets each dst[r] to Σ_c m[r*stride+c]·x[c].
func MatVec(dst, m, x []float64, stride int) {
	if Vectorised(min(len(dst), len(x))) {
		matVecAVX2(dst, m[:(len(dst)-1)*stride+len(x)], x, stride)
		return
	}
	n, r := len(x), 0
	for ; r+4 <= len(dst); r += 4 {
		m0, m1, m2, m3 := m[r*stride:][:n], m[(r+1)*stride:][:n], m[(r+2)*stride:][:n], m[(r+3)*stride:][:n]
		var s0, s1, s2, s3 float64
		for c, v := range x {
			s0 += m0[c] * v
			s1 += m1[c] * v
			s2 += m2[c] * v
			s3 += m3[c] * v
		}
		dst[r], dst[r+1], dst[r+2], dst[r+3] = s0, s1, s2, s3
	}
	for ; r < len(dst); r++ {
		dst[r] = Dot(x, m[r*stride:])
	}
}

// Draw picks an index with probability in proportion to its weight. Some weight must be positive.
func Draw(weights []float64, rng *rand.Rand) int {
	left, last := rng.Float64()*Sum(weights), 0
	for i, weight := range weights {
		if weight > 0 {
			if left -= weight; left < 0 {
				return i
			}
			last = i
		}
	}
	return last
}

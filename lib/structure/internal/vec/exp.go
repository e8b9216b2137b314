package vec

import "math"

const (
	round    = 3 << 51 // adding it leaves the nearest integer in the low bits
	expLimit = 700
)

// expTable[j] holds the bits of 2^(j/256).
var expTable = func() (table [256]uint64) {
	for j := range table {
		table[j] = math.Float64bits(math.Exp2(float64(j) / 256))
	}
	return table
}()

// Exp sets dst[i] to exp(x[i] - shift) and returns their sum. dst may be x.
// Results below exp(-700) become 0, and those above exp(700) become +Inf.
// If x[i] and shift are both -Inf, the result is 0.
//
// It writes the argument as k·ln2/256 + r, reads 2^(k/256) from a table, and takes
// exp r from its Taylor series. The relative error is below 1e-15.
func Exp(dst, x []float64, shift float64) (sum float64) {
	const (
		step   = math.Ln2 / 256
		stepHi = 0x1.62e42feep-9 // few enough bits that k·stepHi is exact
		stepLo = step - stepHi
	)
	dst = dst[:len(x)]
	if Vectorised(len(x)) {
		return expAVX2(dst, x, shift)
	}
	for i, v := range x {
		v -= shift
		var e float64
		if v > expLimit {
			e = math.Inf(1)
		} else if v >= -expLimit {
			k := v*(1/step) + round
			bits := math.Float64bits(k)
			k -= round
			r := v - k*stepHi - k*stepLo
			power := math.Float64frombits(expTable[bits&255] + bits>>8<<52)
			r2 := r * r
			e = power + power*(r+r2*(1.0/2+r*(1.0/6)+r2*(1.0/24)))
		}
		dst[i] = e
		sum += e
	}
	return sum
}

// Softmax replaces log weights by probabilities and returns log Σ exp x[i].
// If all are -Inf it leaves zeros and returns -Inf.
func Softmax(x []float64) float64 {
	top := Max(x)
	sum := Exp(x, x, top)
	if sum <= 1 {
		return top
	}
	Scale(x, 1/sum)
	return top + math.Log(sum)
}

// LogAdd is log(exp a + exp b).
func LogAdd(a, b float64) float64 {
	if a < b {
		a, b = b, a
	}
	if !(b-a > -40) { // also when both are -Inf
		return a
	}
	return a + math.Log(1+math.Exp(b-a))
}

//go:build !purego

package vec

import (
	"math"

	"golang.org/x/sys/cpu"
)

var hasAVX2 = cpu.X86.HasAVX2 && cpu.X86.HasFMA

// expConstants are what expAVX2 reads, each in all four lanes: those that are listed, and then 1/i! for i from 0 to 12.
//
//nolint:unused // Only assembly reads it.
var expConstants = func() (vectors [20][lanes]float64) {
	const ln2Hi = 0x1.62e42feep-1
	constants := []float64{round, 1 / math.Ln2, ln2Hi, math.Ln2 - ln2Hi, -expLimit, expLimit, math.Inf(1)}
	for i, factorial := 1.0, 1.0; len(constants) < len(vectors); i++ {
		constants = append(constants, 1/factorial)
		factorial *= i
	}
	for i, constant := range constants {
		Fill(vectors[i][:], constant)
	}
	return vectors
}()

//go:noescape
func maxAVX2(x []float64) float64

//go:noescape
func sumAVX2(x []float64) float64

//go:noescape
func dotAVX2(x, y []float64) float64

//go:noescape
func minSumAVX2(x, y []float64) float64

//go:noescape
func scaleAVX2(x []float64, factor float64)

//go:noescape
func mulAVX2(dst, x, y []float64)

//go:noescape
func zeroUpToAVX2(x []float64, limit float64)

//go:noescape
func anyBeyondAVX2(x []float64, limit float64) bool

//go:noescape
func expAVX2(dst, x []float64, shift float64) float64

//go:noescape
func addVecMatAVX2(dst, x, m []float64, stride int)

//go:noescape
func relaxAVX2(dst, x, m []float64, stride int)

//go:noescape
func matVecAVX2(dst, m, x []float64, stride int)

//go:build !amd64 || purego

package vec

// Without AVX2 none of these is called.
var hasAVX2 = false

func maxAVX2(_ []float64) float64               { panic("no AVX2") }
func sumAVX2(_ []float64) float64               { panic("no AVX2") }
func dotAVX2(_, _ []float64) float64            { panic("no AVX2") }
func minSumAVX2(_, _ []float64) float64         { panic("no AVX2") }
func scaleAVX2(_ []float64, _ float64)          { panic("no AVX2") }
func mulAVX2(_, _, _ []float64)                 { panic("no AVX2") }
func zeroUpToAVX2(_ []float64, _ float64)       { panic("no AVX2") }
func anyBeyondAVX2(_ []float64, _ float64) bool { panic("no AVX2") }
func expAVX2(_, _ []float64, _ float64) float64 { panic("no AVX2") }
func addVecMatAVX2(_, _, _ []float64, _ int)    { panic("no AVX2") }
func relaxAVX2(_, _, _ []float64, _ int)        { panic("no AVX2") }
func matVecAVX2(_, _, _ []float64, _ int)       { panic("no AVX2") }

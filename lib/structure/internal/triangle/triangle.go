// Package triangle numbers the cells of a triangular chart.
package triangle

import "math"

// Index numbers the pairs i ≤ j by j, then by width, so that each comes after those inside it.
func Index(i, j int) int { return j*(j+1)/2 + j - i }

// Cell undoes [Index].
func Cell(index int) (i, j int) {
	j = (int(math.Sqrt(float64(8*index+1))) - 1) / 2
	return j - (index - j*(j+1)/2), j
}

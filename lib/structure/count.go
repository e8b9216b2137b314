package structure

import "math"

// Count is the number of structures with no forbidden part. It is exact below 2^53, rounded
// above, and +Inf beyond the range of a float64. For a space with neither a recurrence nor a
// Count method it is exp log Z with all scores 0, which is exact only up to about 10^12.
func Count(space Space, scores []float64) (float64, error) {
	if err := Check(space, scores); err != nil {
		return 0, err
	}
	switch s := space.(type) {
	case interface {
		Count([]float64) (float64, error)
	}:
		return s.Count(scores)
	case planner:
		return s.Plain().count(support(scores))
	}
	logZ, err := LogZ(space, support(scores))
	if err != nil {
		return 0, err
	}
	return math.Round(math.Exp(logZ)), nil
}

// count reads the recurrence with ordinary sums and products. No item that contributes to
// the goal has more derivations than the goal, so below 2^53 nothing is rounded.
func (r Recurrence) count(flat []float64) (float64, error) {
	w, err := r.open(flat)
	if err != nil {
		return 0, err
	}
	defer w.close()
	counts := make([]float64, r.Items+1) // shifted by one, so that none has 1
	counts[0] = 1
	_, err = w.fill(func(totals []float64) float64 {
		value := negInf
		for i, way := range w.list {
			if totals[i] == 0 {
				counts[w.item+1] += counts[way.left+1] * counts[way.right+1]
				value = 0
			}
		}
		return value
	})
	if err != nil {
		return 0, err
	}
	return counts[r.Items], nil
}

package problem

import "fmt"

// MostStructures is the largest k of [Problem.Solve].
const MostStructures = 10_000

// mostSteps bounds the work of Solve, at about a minute. A step is one term of a sum or a maximum.
const mostSteps = 1e9

// printSteps is the cost of keeping and printing one word's share of a structure.
const printSteps = 200

// A work estimates the steps that a problem takes. A small file can ask for very many.
type work struct {
	words     int
	pass      float64 // to fill the chart once
	structure float64 // to find one more of the k best
}

func product(factors ...int) float64 {
	total := 1.0
	for _, factor := range factors {
		total *= float64(factor)
	}
	return total
}

// check refuses a problem, or a k, that would take too long.
func (w work) check(k int) error {
	if k > MostStructures {
		return fmt.Errorf("k is %d, and the limit is %d", k, MostStructures)
	}
	if w.pass > mostSteps {
		return fmt.Errorf("the problem takes about %.2g steps, and the limit is %.2g: give fewer words or labels", w.pass, mostSteps)
	}
	each := w.structure + product(w.words, printSteps)
	if steps := w.pass + float64(k-1)*each; steps > mostSteps {
		most := 1 + int((mostSteps-w.pass)/each)
		return fmt.Errorf("the %d best take about %.2g steps, and the limit is %.2g: k can be at most %d for this problem", k, steps, mostSteps, most)
	}
	return nil
}
